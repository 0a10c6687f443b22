import { useState } from "preact/hooks";
import { type Language, language, languages } from "../i18n";
import { Button } from "../ui/Button";
import { Sheet } from "../ui/Dialog";
import { Select } from "../ui/Field";
import { modifier } from "../ui/keys";
import { Notice } from "../ui/marks";
import { toastError } from "../ui/toast";
import { me, signOut } from "./me";
import { t } from "./messages";
import { notifying } from "./notify";
import { theme, themes } from "./theme";

const shortcuts = [
  ["palette", `${modifier} K`],
  ["newSession", `${modifier} Shift O`],
  ["keySessions", "Alt ↑ ↓"],
  ["keyComposer", "/"],
  ["keyQueue", "Alt Enter"],
  ["keyLine", "Shift Enter"],
] as const;

/** What belongs to this browser rather than to the server. */
export function Preferences({ onClose }: { onClose: () => void }) {
  return (
    <Sheet title={t("preferences")} onClose={onClose}>
      <Select
        label={t("language")}
        options={languages}
        value={language.value}
        onChange={(chosen) => (language.value = chosen as Language)}
      />
      <Select
        label={t("theme")}
        options={Object.fromEntries(themes.map((name) => [name, t(`theme.${name}`)]))}
        value={theme.value}
        onChange={(chosen) => (theme.value = chosen as typeof theme.value)}
      />
      <Notifications />
      <table class="table wide-only" aria-label={t("keyboard")}>
        <tbody>
          {shortcuts.map(([name, keys]) => (
            <tr key={name}>
              <td>{t(name)}</td>
              <td align="right">
                <kbd>{keys}</kbd>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <footer class="row">
        <span class="grow muted small">{`${me.value?.name} · Dogged ${me.value?.version}`}</span>
        <Button icon="signOut" onClick={() => signOut().catch(toastError)}>
          {t("signOut")}
        </Button>
      </footer>
    </Sheet>
  );
}

function Notifications() {
  const [permission, setPermission] = useState(isSecureContext ? globalThis.Notification?.permission : undefined);
  const on = permission === "granted" && notifying.value === "on";
  async function toggle() {
    notifying.value = on ? "off" : "on";
    if (!on) setPermission(await Notification.requestPermission());
  }
  if (!permission) return <Notice tone="plain">{t("notificationsMissing")}</Notice>;
  if (permission === "denied") return <Notice tone="plain">{t("notificationsBlocked")}</Notice>;
  return (
    <label class="row small">
      <input type="checkbox" checked={on} onChange={toggle} />
      {t("notifications")}
    </label>
  );
}
