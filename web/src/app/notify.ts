import type { api } from "../api/types.gen";
import { preference } from "../ui/stored";
import { headline } from "../views/goal/state";
import { needsYou, statusOf, titleOf } from "../views/sidebar/status";
import { t } from "./messages";

export const notifying = preference("notify", ["on", "off"], "on");

/** Words what has just happened to a session, if that is worth a notification. */
export function newsOf(before: api.Session | undefined, now: api.Session): string | undefined {
  if (now.archived || !now.unread) return undefined;
  const asked = now.cards.some(({ id }) => !before?.cards.some((card) => card.id === id));
  if (needsYou(now) && (asked || now.status !== before?.status)) {
    return [statusOf(now).label, now.detail].filter(Boolean).join(": ");
  }
  if (now.status !== "idle" || (before?.status === "idle" && before.unread)) return undefined;
  return now.goal?.state === "complete" && before?.goal?.state !== "complete" ? headline(now.goal) : t("finished");
}

/** Is called for a session that no tab has in view. */
export async function notify(before: api.Session | undefined, now: api.Session): Promise<void> {
  const body = newsOf(before, now);
  if (!body || notifying.value === "off" || globalThis.Notification?.permission !== "granted") return;
  // A phone shows only a service worker's notifications.
  const worker = await navigator.serviceWorker?.ready;
  const options = { body, tag: now.id, renotify: true, icon: "/icon-192.png", data: `/#/s/${now.id}` };
  await worker?.showNotification(titleOf(now), options);
}
