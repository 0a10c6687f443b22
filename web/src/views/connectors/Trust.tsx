import { api as http, withQuery } from "../../api/client";
import type { api } from "../../api/types.gen";
import { reveal } from "../../markdown/safe";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Dialog } from "../../ui/Dialog";
import { Command } from "../cards/Command";
import { t } from "./messages";

export const trustPath = (dir: string) => withQuery("/trust", { dir });

/** Shows all that a folder's configuration does, and trusts just that. */
export function Trust({ dir, onTrusted, onClose }: { dir: string; onTrusted: () => void; onClose: () => void }) {
  const loaded = useLoad(() => http.get<api.Trust>(trustPath(dir)), []);
  async function trust() {
    try {
      await http.put(trustPath(dir), { digest: loaded.data?.digest ?? "" } satisfies api.TrustGiven);
      onTrusted();
    } catch (refusal) {
      loaded.reload(); // It may have changed.
      throw refusal;
    }
  }
  return (
    <Dialog title={t("trustTitle")} action={t("trust")} disabled={!loaded.data} onSubmit={trust} onClose={onClose}>
      <Await loaded={loaded}>
        {({ files, connectors, setup, hooks, allow, env }) => (
          <>
            <p class="muted small">{t("trustAbout", { files: files.join(", ") })}</p>
            {connectors.map(({ name, file, text }) => (
              <Exhibit key={`${file} ${name}`} title={`${reveal(name)} · ${file}`} lines={[text]} />
            ))}
            {connectors.some(({ text }) => text.includes("***")) && <p class="muted small">{t("hidden")}</p>}
            <Exhibit title={t("setup")} lines={setup} />
            <Exhibit title={t("hooks")} lines={hooks} />
            <Exhibit title={t("allow")} lines={allow} />
            <Exhibit title={t("passed")} lines={env} />
          </>
        )}
      </Await>
    </Dialog>
  );
}

function Exhibit({ title, lines }: { title: string; lines: string[] }) {
  if (!lines.length) return null;
  return (
    <section class="card trusted stack">
      <h3 class="small">{title}</h3>
      <Command text={lines.join("\n")} />
    </section>
  );
}
