import { signal } from "@preact/signals";
import { t } from "../i18n/common";
import { recall, remember } from "../ui/stored";

/** A refusal, whose message says what to do. Its code is the server's, or "unreachable". */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, code: string) => error instanceof ApiError && error.code === code;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** True once the server has refused this browser's sign-in. */
export const signedOut = signal(false);

let pageKey = "";

/** Keeps the half of a sign-in that is not in the cookie. Cookies are shared between ports, and storage is not. */
export function setPageKey(key: string): void {
  pageKey = key;
  remember("page", key);
  signedOut.value = !key;
}

type Query = Record<string, string | number | boolean | undefined>;

/** Adds the parameters that have a value to a path. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : path;
}

/** Sends a request to a path under /v1, and throws an ApiError unless it succeeds. */
export async function request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const headers: Record<string, string> = { "X-Dogged-Page": recall("page") ?? pageKey };
  if (body !== undefined) headers["Content-Type"] = "application/json";
  const response = await fetch(`/v1${path}`, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new ApiError("unreachable", t("unreachable"));
  });
  if (response.ok) return response;
  if (response.status === 401) signedOut.value = true;
  const refusal = (await response.json().catch(() => undefined))?.error;
  if (refusal?.message) throw new ApiError(refusal.code, refusal.message);
  // Only a proxy answers in another form.
  throw new ApiError(response.status >= 502 ? "unreachable" : "internal", t("httpError", { status: response.status }));
}

async function json<T>(method: string, path: string, body?: unknown): Promise<T> {
  const response = await request(method, path, body);
  return response.status === 204 ? (undefined as T) : response.json();
}

export const api = {
  get: <T>(path: string, query: Query = {}) => json<T>("GET", withQuery(path, query)),
  post: <T = void>(path: string, body: unknown = {}) => json<T>("POST", path, body),
  put: <T = void>(path: string, body: unknown) => json<T>("PUT", path, body),
  patch: <T = void>(path: string, body: unknown) => json<T>("PATCH", path, body),
  delete: <T = void>(path: string) => json<T>("DELETE", path),
};

/** Saves a reply as a file. A plain link would lack the page's header. */
export async function download(path: string, name: string): Promise<void> {
  const data = await (await request("GET", path)).blob();
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
