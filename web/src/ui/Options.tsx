import "./menu.css";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface Props<T> {
  /** The field that keeps the focus names this as aria-controls, and `${id}-${active}` as aria-activedescendant. */
  id: string;
  label: string;
  class: string;
  items: T[];
  active: number;
  onPick: (item: T) => void;
  children: (item: T) => ComponentChildren;
}

/** A list to pick from while typing. */
export function Options<T>({ id, label, class: look, items, active, onPick, children }: Props<T>) {
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);
  return (
    <div id={id} class={look} role="listbox" aria-label={label} tabIndex={0}>
      {items.map((item, index) => (
        <button
          key={index}
          id={`${id}-${index}`}
          type="button"
          role="option"
          class="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(item)}
        >
          {children(item)}
        </button>
      ))}
    </div>
  );
}
