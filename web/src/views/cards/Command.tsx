import { reveal, squeeze } from "../../markdown/safe";
import { t } from "./messages";

/** A command, or other text, that awaits approval, with nothing in it hidden. */
export function Command({ text }: { text: string }) {
  const lines = text.trimEnd().split("\n").length;
  return (
    <>
      <pre class="exhibit verbatim">{squeeze(reveal(text), (kind, n) => t(kind, { n }))}</pre>
      {lines > 1 && <p class="muted small">{t("lines", { n: lines })}</p>}
    </>
  );
}
