import "./folders.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { useAction, useLoad } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Badge, Notice } from "../../ui/marks";
import { t } from "./messages";

const list = (path: string) => http.get<api.Folder>("/folders", { path });

/** Browses the server's folders, or takes a typed path. What is picked is what the field shows. */
export function FolderPicker({ action, onPick }: { action: string; onPick: (dir: string) => Promise<unknown> }) {
  const [path, setPath] = useState("");
  const [typed, setTyped] = useState<string>();
  const { data: folder, error: unlisted } = useLoad(() => list(path), [path]);
  const { busy, error, run } = useAction();
  const shown = typed ?? folder?.path ?? "";

  const entries = useRef<HTMLUListElement>(null);
  useEffect(() => entries.current?.scrollTo(0, 0), [folder]);
  function enter(to: string) {
    entries.current?.focus({ preventScroll: true }); // the button that has the focus is about to go
    setTyped(undefined);
    setPath(to);
  }
  function submit(event: Event) {
    event.preventDefault();
    setPath(shown);
  }
  return (
    <div class="stack">
      <div class="folders">
        <form class="row" onSubmit={submit}>
          <IconButton
            icon="arrowUp"
            label={t("up")}
            disabled={!folder?.parent}
            onClick={() => enter(folder?.parent ?? "")}
          />
          <input
            class="input mono"
            aria-label={t("path")}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            value={shown}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </form>
        <ul ref={entries} class="bare" aria-label={t("folders")} tabIndex={0}>
          {folder?.folders.map((sub) => (
            <li key={sub.path}>
              <button type="button" class="row" onClick={() => enter(sub.path)}>
                <Icon name="folder" size={15} />
                <span class="clip">{sub.name}</span>
                {sub.repository && <Badge>git</Badge>}
              </button>
            </li>
          ))}
          {folder?.folders.length === 0 && <li class="folders-note muted small">{t("noFolders")}</li>}
          {folder?.more && <li class="folders-note muted small">{t("tooMany")}</li>}
        </ul>
      </div>
      <Notice>{error ?? unlisted}</Notice>
      <div class="row wrap">
        <Button
          kind="primary"
          disabled={busy || !shown}
          onClick={() => run(async () => onPick((await list(shown)).path))}
        >
          {action}
        </Button>
        <span class="muted small">{t("folderHint")}</span>
      </div>
    </div>
  );
}
