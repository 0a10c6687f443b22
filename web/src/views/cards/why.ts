import type { event } from "../../api/types.gen";
import { t } from "./messages";

/** Words in the reader's language what the runtime says on an approval card. Any other text gives undefined. */
export function why({ text = "", host, command }: event.Card): string | undefined {
  const after = (opening: string) => (text.startsWith(opening) ? text.slice(opening.length) : undefined);
  if (host && command && text.endsWith(`--allow ${host} lifts that. Allow it now?`)) return t("keptFromHost");
  const reason = host ? after(`Let commands reach ${host}? The agent says: `) : command && after("Why you are asked: ");
  return reason ? t(host ? "agentSays" : "whyAsked", { reason }) : undefined;
}
