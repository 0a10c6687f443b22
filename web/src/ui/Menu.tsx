import "./menu.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./Button";
import { Icon, type IconName } from "./Icon";
import { arrowed } from "./keys";

export interface Command {
  label: string;
  icon: IconName;
  run: () => void;
}

interface Props {
  label: string;
  icon: IconName;
  commands: Command[];
  opens?: "up" | "down";
}

export function Menu({ label, icon, commands, opens = "down" }: Props) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const buttons = () => [...(root.current?.querySelectorAll("button") ?? [])];

  function close() {
    setOpen(false);
    buttons()[0]?.focus();
  }

  useEffect(() => {
    if (!open) return;
    buttons()[1]?.focus();
    const away = (event: Event) => root.current?.contains(event.target as Node) || setOpen(false);
    const listening = new AbortController();
    for (const name of ["pointerdown", "focusin"]) addEventListener(name, away, { signal: listening.signal });
    return () => listening.abort();
  }, [open]);

  function onKeyDown(event: KeyboardEvent) {
    const items = buttons().slice(1);
    items[arrowed(event, items.indexOf(event.target as HTMLButtonElement), items.length) ?? -1]?.focus();
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  }

  return (
    <div class="menu" ref={root}>
      <IconButton icon={icon} label={label} aria-haspopup="menu" aria-expanded={open} onClick={() => setOpen(!open)} />
      {open && (
        <div class={`popup ${opens}`} role="menu" aria-label={label} onKeyDown={onKeyDown}>
          {commands.map((command) => (
            <button
              key={command.label}
              type="button"
              role="menuitem"
              class="option"
              onClick={() => {
                close();
                command.run();
              }}
            >
              <Icon name={command.icon} />
              {command.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
