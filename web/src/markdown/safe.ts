/** The address to link to, or undefined if following it could do more than open a site or a mail. */
export function safeHref(href: string): string | undefined {
  try {
    const url = new URL(href);
    return ["http:", "https:", "mailto:"].includes(url.protocol) ? url.href : undefined;
  } catch {
    return undefined;
  }
}

const named = new Map(
  Object.entries({
    amp: "&",
    lt: "<",
    gt: ">",
    quot: '"',
    apos: "'",
    nbsp: "\u00a0",
    mdash: "—",
    ndash: "–",
    hellip: "…",
    copy: "©",
    times: "×",
    rarr: "→",
    larr: "←",
  }),
);

/** Decodes numeric character references and the common named ones, without asking the browser to parse HTML. */
export function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,7})|#x([\da-f]{1,6})|(\w+));/gi, (whole, decimal, hex, name) => {
    if (name) return named.get(name) ?? whole;
    const code = decimal ? Number(decimal) : Number.parseInt(hex, 16);
    return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : "\ufffd";
  });
}

/** Spells out characters that are invisible or that reorder their neighbours, so that what is approved is what was read. */
export function reveal(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (c) => `⟨U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );
}

/** Replaces each run of blank lines, and each long run of spaces, which could push the rest out of view. */
export function squeeze(text: string, mark: (kind: "blankLines" | "spaces", n: number) => string): string {
  return text.replace(/\s{3,}/g, (run) => {
    const lines = run.split("\n");
    const kept = lines.length > 3 ? [lines[0], `⟨${mark("blankLines", lines.length - 2)}⟩`, lines.at(-1)] : lines;
    return kept.join("\n").replace(/[^\S\n]{40,}/g, (spaces) => ` ⟨${mark("spaces", spaces.length)}⟩ `);
  });
}
