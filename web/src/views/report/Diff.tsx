import "./diff.css";
import { useState } from "preact/hooks";
import { withQuery } from "../../api/client";
import { reveal } from "../../markdown/safe";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Fold, Output } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { toastError } from "../../ui/toast";
import { usePlace } from "../session/place";
import { t } from "./messages";
import { type FileDiff, parsePatch } from "./patch";

const filesShown = 200;
const linesShown = 300;

/** The agent's changes in one round, or in all. It is fetched again when `version` changes. */
export function Diff({ round, version }: { round?: number; version: unknown }) {
  const { id, api } = usePlace();
  const patch = useLoad(async () => parsePatch(await api.diff(round)), [round, version]);
  const save = () =>
    api.save(withQuery("/diff", { round }), `${id}${round ? `-${round}` : ""}.patch`).catch(toastError);
  return (
    <Await loaded={patch}>
      {({ notes, files }) =>
        !notes && !files.length ? (
          <p class="muted small">{t("noChanges")}</p>
        ) : (
          <div class="diff stack">
            <Output text={notes} />
            {files.slice(0, filesShown).map((file) => (
              <File key={file.path} file={file} open={round !== undefined && files.length <= 5} />
            ))}
            <p class="row muted small">
              <Button kind="quiet" icon="download" onClick={save}>
                {t("downloadPatch")}
              </Button>
              {files.length > filesShown && t("moreFiles", { n: files.length - filesShown })}
            </p>
          </div>
        )
      }
    </Await>
  );
}

export function File({ file: { path, added, removed, lines }, open }: { file: FileDiff; open: boolean }) {
  const [shown, setShown] = useState(linesShown);
  const next = Math.min(lines.length - shown, 5 * linesShown);
  const line = (
    <>
      <Icon name="file" size={15} />
      <code class="grow clip">{reveal(path)}</code>
      <span class="toned" data-tone="good">{`+${added}`}</span>
      <span class="toned" data-tone="bad">{`−${removed}`}</span>
    </>
  );
  return (
    <Fold line={line} open={open} class="diff-file">
      {() => (
        <>
          <pre>
            {lines.slice(0, shown).map(({ kind, text, number }, index) => (
              <span key={index} class={`diff-line ${kind}`} data-number={number}>
                {reveal(text.replace(/\r$/, "").slice(0, 2000))}
              </span>
            ))}
          </pre>
          {next > 0 && (
            <Button kind="quiet" onClick={() => setShown(shown + next)}>
              {t("moreLines", { n: next })}
            </Button>
          )}
        </>
      )}
    </Fold>
  );
}
