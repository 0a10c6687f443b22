import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { Icon, type IconName } from "../../ui/Icon";
import { Badge } from "../../ui/marks";
import { folderName, listed } from "../sidebar/status";
import { t } from "./messages";

export const isGitUrl = (text: string) => /^(\w+:\/\/|[\w.-]+@[\w.-]+:)/.test(text);

const list = (path: string) => http.get<api.Folder>("/folders", { path });

export function FolderPicker({
  initial,
  local,
  onPick,
  onClose,
}: {
  initial: string;
  /** It takes no Git URL. */
  local?: boolean;
  onPick: (source: string) => void;
  onClose: () => void;
}) {
  const [typed, setPath] = useState(initial);
  const path = typed.trim();
  const remote = !local && isGitUrl(path);
  // While a path is half typed, the last folder that existed stays listed.
  const { data: folder } = useLoad(async () => (remote ? undefined : list(path)), [path]);
  const recent = [...new Set(listed.value.map(({ dir }) => dir))].slice(0, 5);

  const entry = (icon: IconName, name: string, to: string, repository = false) => (
    <button key={to} type="button" class="option" onClick={() => setPath(to)}>
      <Icon name={icon} />
      <span class="clip">{name}</span>
      {repository && <Badge>git</Badge>}
    </button>
  );

  return (
    <Dialog
      title={t("chooseFolder")}
      action={t(remote ? "clone" : "useFolder")}
      onSubmit={async () => onPick(remote ? path : (await list(path)).path)}
      onClose={onClose}
    >
      <Field label={t(local ? "localFolder" : "folder")} value={typed} onChange={setPath} code required autofocus />
      {recent.length > 0 && (
        <fieldset class="row wrap" aria-label={t("recent")}>
          {recent.map((dir) => (
            <Button key={dir} icon="clock" title={dir} onClick={() => setPath(dir)}>
              <span class="clip">{folderName(dir)}</span>
            </Button>
          ))}
        </fieldset>
      )}
      {folder && (
        <div class="folders">
          {folder.parent && entry("arrowUp", t("up"), folder.parent)}
          {folder.folders.map(({ name, path, repository }) => entry("folder", name, path, repository))}
          {(folder.more || !folder.folders.length) && (
            <p class="muted small">{t(folder.more ? "moreFolders" : "noFolders")}</p>
          )}
        </div>
      )}
    </Dialog>
  );
}
