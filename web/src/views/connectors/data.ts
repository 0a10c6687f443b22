import { api as http, withQuery } from "../../api/client";
import type { api } from "../../api/types.gen";

/** What can be asked of one connector in a folder. */
export function connectorApi(dir: string, name: string) {
  const path = (rest = "") => withQuery(`/connectors/${encodeURIComponent(name)}${rest}`, { dir });
  return {
    remove: () => http.delete(path()),
    test: () => http.post(path("/test")),
    beginLogin: () => http.post<api.ConnectorLogin>(path("/login")),
    login: () => http.get<api.ConnectorLogin>(path("/login")),
    returnLogin: (address: string) => http.patch(path("/login"), { address } satisfies api.LoginReturn),
    logOut: () => http.delete(path("/login")),
  };
}

export type ConnectorApi = ReturnType<typeof connectorApi>;
