import { computed } from "@preact/signals";
import type { api } from "../../api/types.gen";
import { sessions } from "../../live/sessions";
import type { IconName } from "../../ui/Icon";
import type { Tone } from "../../ui/marks";
import { t as goals } from "../goal/messages";
import { looks as goalLooks } from "../goal/state";
import { t } from "./messages";

export const groups = ["needs", "busy", "rest"] as const;

const looks: Record<api.Status, { icon: IconName; tone: Tone; group: (typeof groups)[number] }> = {
  "needs you": { icon: "question", tone: "warn", group: "needs" },
  "plan awaiting review": { icon: "plan", tone: "warn", group: "needs" },
  blocked: { icon: "alert", tone: "bad", group: "needs" },
  working: { icon: "spinner", tone: "accent", group: "busy" },
  waiting: { icon: "clock", tone: "plain", group: "busy" },
  inactive: { icon: "pause", tone: "plain", group: "rest" },
  idle: { icon: "circle", tone: "plain", group: "rest" },
};

export function statusOf({ status, goal }: api.Session) {
  if (status === "blocked" && goal?.state === "spent")
    return { ...looks.blocked, ...goalLooks.spent, label: goals("spent") };
  return { ...looks[status], label: t(status) };
}

export const needsYou = ({ status }: api.Session) => looks[status].group === "needs";

export const titleOf = ({ title }: api.Session) => title || t("untitled");

export const folderName = (dir: string) => dir.split("/").findLast(Boolean) ?? dir;

const rank = ({ status }: api.Session) => groups.indexOf(looks[status].group);

/** Sessions at work change all the time, so they are ordered by name and do not jump about. */
const order = (a: api.Session, b: api.Session) =>
  rank(a) - rank(b) ||
  (looks[a.status].group === "busy" ? a.title.localeCompare(b.title) : Date.parse(b.updated) - Date.parse(a.updated)) ||
  a.id.localeCompare(b.id);

/** The sessions in the order of the sidebar: those that need the person first. */
export const listed = computed(() =>
  [...sessions.value.values()].filter(({ archived, parent }) => !archived && !parent).sort(order),
);
