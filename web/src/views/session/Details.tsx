import type { api } from "../../api/types.gen";
import { count, money } from "../../i18n/format";
import { Sheet } from "../../ui/Dialog";
import { Notice } from "../../ui/marks";
import { t as goalWords } from "../goal/messages";
import { Term } from "../goal/Terms";
import { t } from "./messages";

const joined = (...parts: (string | false | undefined)[]) => [[...new Set(parts)].filter(Boolean).join(" · ")];

/** Where a session works, and what holds its commands back. */
export function Details({ session, onClose }: { session: api.Session; onClose: () => void }) {
  const { computer, enforced, review, reviewer, unattended, caveats } = session.safety;
  const gaps = [...(enforced.gaps ?? []), ...(caveats ?? [])];
  const tokens = goalWords("tokens", { amount: count(session.tokens.input + session.tokens.output) });
  return (
    <Sheet title={t("details")} onClose={onClose}>
      <dl class="terms">
        <Term name={t("id")} items={[session.id]} code />
        <Term name={t("folder")} items={[session.dir]} code />
        <Term name={t("model")} items={[session.model]} code />
        <Term name={t("spent")} items={joined(session.usd > 0 && money(session.usd), tokens)} />
        <Term name={t("computer")} items={joined(computer, enforced.backend)} code />
        <Term
          name={t("review")}
          items={joined(review, ["model", "all"].includes(review) && reviewer, unattended && t("unattended"))}
          code
        />
        <Term name={t("holds")} items={enforced.holds} />
      </dl>
      {gaps.length > 0 && (
        <Notice tone="warn">
          <dl class="terms">
            <Term name={t("gaps")} items={gaps} />
          </dl>
        </Notice>
      )}
    </Sheet>
  );
}
