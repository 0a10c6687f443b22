import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";

export const routeOf = (name: string) => `/memory/${encodeURIComponent(name)}`;

export const loadMemory = () => http.get<api.Memory>("/memory");

export const loadChanges = async (page?: string) =>
  (await http.get<{ changes: api.MemoryChange[] }>("/memory/history", { page })).changes;

export const search = async (q: string) => (await http.get<{ hits: api.MemoryHit[] }>("/memory/search", { q })).hits;

/** What can be asked of one page. */
export function pageApi(name: string) {
  const path = `/memory/pages/${encodeURIComponent(name)}`;
  return {
    read: () => http.get<api.MemoryPage>(path),
    write: (edit: api.MemoryEdit) => http.put<api.MemoryPage>(path, edit),
    remove: () => http.delete(path),
    restore: (version: number) => http.post(`${path}/restore`, { version } satisfies api.MemoryRestore),
    diff: async (from: number, to: number) => (await http.get<api.MemoryDiff>(`${path}/diff`, { from, to })).patch,
  };
}
