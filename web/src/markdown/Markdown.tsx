import "./markdown.css";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { Copy } from "../ui/Copy";
import { Icon } from "../ui/Icon";
import { memo } from "../ui/memo";
import { decodeEntities, safeHref } from "./safe";

/** Longer text is shown as it is, since parsing it could hold the page up. */
const longest = 100_000;

/** Draws untrusted Markdown. Tokens become elements one by one, so no text is ever read as HTML. */
export const Markdown = memo(({ text }: { text: string }) => <div class="markdown">{parse(text)}</div>);

function parse(text: string): ComponentChildren {
  try {
    if (text.length <= longest) return draw(new Lexer({ gfm: true, breaks: true }).lex(text));
  } catch {
    // It nests deeper than the stack.
  }
  return <p class="verbatim">{text}</p>;
}

const draw = (tokens: Token[] = []): ComponentChildren => tokens.map((token) => element(token as MarkedToken));

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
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
      return <Code text={token.text} />;
    case "checkbox":
      return <Icon name={token.checked ? "done" : "circle"} size={14} label={token.raw} />;
    case "list":
      return list(token);
    case "table":
      return table(token);
    case "link":
      return <Link href={token.href}>{draw(token.tokens)}</Link>;
    case "image": // Fetching it would tell its host whatever the model put in the address.
      return <Link href={token.href}>{token.text || token.href}</Link>;
    case "html":
      return token.block ? <p class="verbatim">{token.raw.trimEnd()}</p> : token.raw;
    default:
      return token.raw;
  }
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
  return ordered ? <ol start={start || 1}>{drawn}</ol> : <ul>{drawn}</ul>;
}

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
