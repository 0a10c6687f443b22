import { useState } from "preact/hooks";
import { Modal } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { arrowed, composing } from "../ui/keys";
import type { Command } from "../ui/Menu";
import { Options } from "../ui/Options";
import { listed, statusOf, titleOf } from "../views/sidebar/status";
import { pageCommands, viewCommands } from "./commands";
import { t } from "./messages";
import { go } from "./router";

/** Lets Vietnamese be typed without its marks. */
const plain = (text: string) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");

export function Palette({ onClose }: { onClose: () => void }) {
  const [{ query, active }, setState] = useState({ query: "", active: 0 });
  const sessions = listed.value.map(
    (session): Command => ({
      label: titleOf(session),
      icon: session.status === "idle" ? "chat" : statusOf(session).icon,
      run: () => go(`/s/${session.id}`),
    }),
  );
  const words = plain(query).split(/\s+/);
  const matches = [...viewCommands.value, ...sessions.slice(0, 5), ...pageCommands(), ...sessions.slice(5)]
    .filter(({ label }) => words.every((word) => plain(label).includes(word)))
    .slice(0, 50);

  function pick(command: Command | undefined) {
    if (!command) return;
    onClose();
    command.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (composing(event)) return;
    setState({ query, active: arrowed(event, active, matches.length) ?? active });
    if (event.key !== "Enter") return;
    event.preventDefault();
    pick(matches[active]);
  }

  return (
    <Modal title={t("palette")} class="dialog palette" onClose={onClose}>
      <div class="palette-field row">
        <Icon name="search" />
        <input
          class="grow"
          role="combobox"
          aria-label={t("palette")}
          aria-expanded={matches.length > 0}
          aria-controls="palette"
          aria-activedescendant={matches.length ? `palette-${active}` : undefined}
          placeholder={t("paletteHint")}
          value={query}
          onInput={(event) => setState({ query: event.currentTarget.value, active: 0 })}
          onKeyDown={onKeyDown}
        />
      </div>
      {matches.length ? (
        <Options id="palette" class="palette-list" label={t("palette")} items={matches} active={active} onPick={pick}>
          {({ icon, label }) => (
            <>
              <Icon name={icon} />
              <span class="clip">{label}</span>
            </>
          )}
        </Options>
      ) : (
        <p class="palette-field muted small">{t("nothing")}</p>
      )}
    </Modal>
  );
}
