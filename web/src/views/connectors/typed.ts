import { t } from "./messages";

/** Splits a command line as a shell would, and expands nothing. */
export function wordsOf(line: string): string[] {
  const piece = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^\s'"\\]+)/gs;
  const word = new RegExp(`(?:${piece.source})+`, "gs");
  if (line.replace(word, "").trim()) throw new Error(t("openQuote"));
  return (line.match(word) ?? []).map((found) =>
    found.replace(
      piece,
      (_, single, double, escaped, bare) => single ?? double?.replace(/\\(["\\$])/g, "$1") ?? escaped ?? bare,
    ),
  );
}

/** Reads a name and a value from each line. Its error does not repeat the line, which may hold a key. */
export function pairsOf(text: string, separator: "=" | ":"): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [before = "", ...after] = line.split(separator);
      if (!after.length || !/^\S+$/.test(before.trim()))
        throw new Error(t("badPair", { form: `NAME${separator}VALUE` }));
      return [before.trim(), after.join(separator).trim()];
    }),
  );
}
