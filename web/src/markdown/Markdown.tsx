import "./markdown.css";
import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { Copy } from "../ui/Copy";
import { Icon } from "../ui/Icon";
import { memo } from "../ui/memo";
import { decodeEntities, safeHref } from "./safe";

/** Longer text is shown as it is, since parsing it could hold the page up. */
const longest = 100_000;

/** Draws untrusted Markdown. Tokens become elements one by one, so no text is ever read as HTML. */
export const Markdown = memo(({ text }: { text: string }) => <div class="markdown">{parse(text)}</div>);

/** Draws the emphasis and code in a line of untrusted Markdown. */
export const Inline = memo(({ text }: { text: string }) => <span class="inline">{parse(text, "inlineTokens")}</span>);

/** Keeps every link definition as text. The parser would drop one whose name is taken. */
class Whole extends Tokenizer {
  override def(source: string) {
    const token = super.def(source);
    if (token && this.lexer.tokens.links[token.tag]) token.tag = `]${Object.keys(this.lexer.tokens.links).length}`;
    return token;
  }
}

function parse(text: string, read: "lex" | "inlineTokens" = "lex"): ComponentChildren {
  try {
    if (text.length <= longest) return draw(new Lexer({ gfm: true, breaks: true, tokenizer: new Whole() })[read](text));
  } catch {
    // It nests deeper than the stack.
  }
  return <span class="verbatim">{text}</span>;
}

const verbatim = ({ raw }: Token) => <p class="verbatim">{raw.trimEnd()}</p>;

const draw = (tokens: Token[] = []): ComponentChildren => tokens.map((token) => element(token as MarkedToken));

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "def":
      return verbatim(token);
    case "text":
      return token.tokens ? draw(token.tokens) : decodeEntities(token.raw);
    case "escape":
      return token.text;
    case "paragraph":
      return <p>{draw(token.tokens)}</p>;
    case "heading":
      return token.depth <= 2 ? <h2>{draw(token.tokens)}</h2> : <h3>{draw(token.tokens)}</h3>;
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return <token.type>{draw(token.tokens)}</token.type>;
    case "br":
    case "hr":
      return <token.type />;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return /\s/.test(token.lang ?? "") ? verbatim(token) : <Code text={token.text} />;
    case "checkbox":
      return <Icon name={token.checked ? "done" : "circle"} size={14} label={token.raw} />;
    case "list":
      return list(token);
    case "table":
      return overflows(token) ? verbatim(token) : table(token);
    case "link":
      return link(token, draw(token.tokens));
    case "image": // Fetching it would tell its host whatever the model put in the address.
      return link(token, token.text || token.href);
    case "html":
      return token.block ? verbatim(token) : token.raw;
    default:
      return token.raw;
  }
}

/** What a link cannot carry is written after it. */
function link({ href, title }: Tokens.Link | Tokens.Image, words: ComponentChildren) {
  const rest = [!safeHref(href) && href, title].filter(Boolean).join(" ");
  return [
    <Link key="link" href={href}>
      {words}
    </Link>,
    rest && ` (${rest})`,
  ];
}

export function Link({ href, children, class: look }: { href: string; children: ComponentChildren; class?: string }) {
  const safe = safeHref(href);
  if (!safe) return <>{children}</>;
  return (
    <a href={safe} title={safe} class={look} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function Code({ text }: { text: string }) {
  return (
    <div class="code-block">
      <pre tabIndex={0}>{text}</pre>
      <Copy text={text} />
    </div>
  );
}

function list({ items, ordered, start }: Tokens.List) {
  const drawn = items.map((item, index) => (
    <li key={index} class={item.task ? "task" : undefined}>
      {draw(item.tokens)}
    </li>
  ));
  return ordered ? <ol start={Number(start)}>{drawn}</ol> : <ul>{drawn}</ul>;
}

/** Whether a row has more cells than the header, which the parser drops. */
const overflows = ({ raw, header }: Tokens.Table) =>
  raw.split("\n").some(
    (row) =>
      row
        .replace(/\\./g, "_")
        .trim()
        .replace(/^\||\|$/g, "")
        .split("|").length > header.length,
  );

function table({ header, rows }: Tokens.Table) {
  const row = (Cell: "th" | "td", cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map((cell, index) => (
        <Cell key={index} style={{ textAlign: cell.align ?? undefined }}>
          {draw(cell.tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <div class="table-scroll" tabIndex={0}>
      <table class="table">
        <thead>{row("th", header)}</thead>
        <tbody>{rows.map((cells) => row("td", cells))}</tbody>
      </table>
    </div>
  );
}
