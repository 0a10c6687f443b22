import { signal } from "@preact/signals";

/** The goal's dialog that is open. The goal bar, the composer and the palette can each open one. */
export const goalDialog = signal<"set" | "edit" | "limits" | "clear">();

export function closeGoalDialog(): void {
  goalDialog.value = undefined;
}
