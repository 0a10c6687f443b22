import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const built = resolve("node_modules/.cache/dogged");

export const dogged = process.env.DOGGED_BIN ?? join(built, "dogged");

export const scriptedModel = join(built, "model");

export function chromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!found) throw new Error("chromium is not on PATH; install Debian's package of that name");
  return found;
}
