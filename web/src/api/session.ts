import { learnFrom } from "../live/sessions";
import { download, api as http, request, withQuery } from "./client";
import type { api } from "./types.gen";

/** What can be asked of one session. */
export function sessionApi(id: string) {
  const path = `/sessions/${id}`;
  const blob = async (rest: string) => (await request("GET", path + rest)).blob();
  const message = (name: string) => `${path}/messages/${encodeURIComponent(name)}`;
  return {
    send: (m: api.Message) => http.post<api.Receipt>(`${path}/messages`, m),
    editMessage: (name: string, text: string) => http.patch(message(name), { text }),
    withdraw: (name: string) => http.delete(message(name)),
    answer: (card: string, answer: api.Answer) => http.post(`${path}/cards/${card}/answer`, answer),
    order: (order: api.Order): Promise<unknown> => learnFrom(http.post(`${path}/orders`, order)),
    update: (update: api.Update): Promise<unknown> => learnFrom(http.patch(path, update)),
    erase: () => http.delete(path),
    undo: (undo: api.Undo) => http.post<api.Undone>(`${path}/undo`, undo),
    read: (seq: number) => http.post(`${path}/read`, { seq }),
    typing: () => http.post(`${path}/typing`),
    log: (query: { before?: number; limit: number; types?: string }) => http.get<api.Log>(`${path}/log`, query),
    diff: async (round?: number) => (await blob(withQuery("/diff", { round }))).text(),
    blob: (name: string) => blob(`/blobs/${name}`),
    save: (rest: string, name: string) => download(path + rest, name),
  };
}

export type SessionApi = ReturnType<typeof sessionApi>;

export const createSession = (session: api.NewSession) => learnFrom(http.post("/sessions", session));
