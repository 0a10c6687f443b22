/** Whether a key belongs to an input method. Safari ends the composition before its last Enter, but marks that 229. */
export const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Where an arrow key leads in a list that wraps around, or undefined for any other key. */
export function arrowed(event: KeyboardEvent, index: number, length: number): number | undefined {
  if (!length || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return undefined;
  event.preventDefault();
  return event.key === "ArrowDown" ? (index + 1) % length : (Math.max(index, 0) + length - 1) % length;
}

export const modifier = /Mac|iPhone|iPad/.test(globalThis.navigator?.userAgent ?? "") ? "⌘" : "Ctrl";
