import { useState } from "preact/hooks";
import type { event } from "../../api/types.gen";
import { usePlace } from "../session/place";

/** Text that is being typed into a card. It lasts as long as the tab does, through reloads. Never a secret. */
export function useKept(card: event.Card, initial: string): [string, (text: string) => void] {
  const key = `dogged.card.${usePlace().id}.${card.id}`;
  const [text, setText] = useState(() => attempt(() => sessionStorage.getItem(key)) ?? initial);
  function keep(changed: string) {
    setText(changed);
    attempt(() => sessionStorage.setItem(key, changed));
  }
  return [text, keep];
}

/** Storage may be switched off, or full. */
function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
