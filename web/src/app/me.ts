import { signal } from "@preact/signals";
import { api } from "../api/client";

/** Who is signed in. It is set before any view is drawn. */
export const me = signal<{ name: string; role: string; ready: boolean }>();

/** Asks again, as after the first model has been set up. */
export async function refreshMe(): Promise<void> {
  me.value = await api.get("/me");
}
