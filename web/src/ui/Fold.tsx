import "./fold.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./Icon";
import type { Tone } from "./marks";

interface Props {
  line: ComponentChildren;
  /** How it stands until the reader opens or closes it. */
  open?: boolean;
  tone?: Tone;
  class?: string;
  /** Called only while it is open. */
  children: () => ComponentChildren;
}

/** One line that opens to show more. */
export function Fold({ line, open: suggested = false, tone = "plain", class: extra = "", children }: Props) {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? suggested;
  return (
    <div class={`fold ${extra}`} data-tone={tone}>
      <button type="button" class="fold-line" aria-expanded={open} onClick={() => choose(!open)}>
        {line}
        <Icon name="chevronRight" size={14} />
      </button>
      {open && <div class="fold-body stack">{children()}</div>}
    </div>
  );
}

/** Text exactly as a program printed it. */
export function Output({ text }: { text: string }) {
  if (!text.trim()) return null;
  return (
    <pre class="output verbatim" tabIndex={0}>
      {text.trimEnd()}
    </pre>
  );
}
