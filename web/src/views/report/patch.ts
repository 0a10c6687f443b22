export interface Line {
  kind: "hunk" | "added" | "removed" | "same";
  text: string;
  /** In the new file, or in the old one if it was removed. */
  number?: number;
}

export interface FileDiff {
  path: string;
  added: number;
  removed: number;
  lines: Line[];
}

/** Reads a patch as git writes it. What comes before the first file is kept as notes. */
export function parsePatch(patch: string): { notes: string; files: FileDiff[] } {
  const parts = patch.split(/^(?=diff --git )/m);
  const notes = parts[0]?.startsWith("diff --git ") ? "" : (parts.shift() ?? "");
  return { notes: notes.trim(), files: parts.map(parseFile) };
}

/** Reads one file's part, whose first line is a header. */
export function parseFile(text: string): FileDiff {
  const [first = "", ...rest] = text.replace(/\n$/, "").split("\n");
  const file: FileDiff = { path: pathOf(first), added: 0, removed: 0, lines: [] };
  let at: { old: number; new: number } | undefined;
  for (const line of rest) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) at = { old: Number(hunk[1]), new: Number(hunk[2]) };
    if (!at && /^(index|---|\+\+\+) /.test(line)) continue;
    if (hunk || !at || line.startsWith("\\")) {
      file.lines.push({ kind: "hunk", text: line });
      continue;
    }
    const kind = ({ "+": "added", "-": "removed" } as const)[line.charAt(0)] ?? "same";
    file.lines.push({ kind, text: line, number: kind === "removed" ? at.old : at.new });
    if (kind !== "same") file[kind]++;
    if (kind !== "added") at.old++;
    if (kind !== "removed") at.new++;
  }
  return file;
}

/** The header names the same path twice, which tells where it splits even if the path has spaces. */
function pathOf(header: string): string {
  const both = header.slice("diff --git ".length);
  const second = both.slice((both.length + 1) / 2);
  return (second.startsWith('"') ? unquote(second.slice(1, -1)) : second).replace(/^b\//, "");
}

/** Git writes bytes beyond ASCII in octal. */
function unquote(quoted: string): string {
  return quoted.replace(/((?:\\[0-7]{3})+)|\\(["\\])/g, (_, octal?: string, escaped?: string) => {
    const bytes = octal
      ?.split("\\")
      .slice(1)
      .map((digits) => Number.parseInt(digits, 8));
    return escaped ?? new TextDecoder().decode(Uint8Array.from(bytes ?? []));
  });
}
