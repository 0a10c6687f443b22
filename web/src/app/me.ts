import { signal } from "@preact/signals";
import { api as http, setPageKey } from "../api/client";
import type { api } from "../api/types.gen";
import { shelf } from "../ui/shelf";
import { forgetAll } from "../ui/stored";

/** Who is signed in. It is set before any view is drawn. */
export const me = signal<api.Me>();

export const isOwner = () => me.value?.role === "owner";

/** Asks again, as after the first model has been set up. */
export async function refreshMe(): Promise<void> {
  me.value = await http.get<api.Me>("/me");
}

export async function signIn(proof: api.SignIn): Promise<void> {
  const { page } = await http.post<api.SignedIn>("/signin", proof);
  setPageKey(page);
  await refreshMe();
}

/** Leaves none of the person's words in the browser. */
export async function signOut(): Promise<void> {
  await http.delete("/signin");
  setPageKey("");
  forgetAll("draft.");
  sessionStorage.clear();
  await shelf.clear();
  location.replace("/");
}
