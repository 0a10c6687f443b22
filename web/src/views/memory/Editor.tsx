import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasCode } from "../../api/client";
import { t as common } from "../../i18n/common";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Notice } from "../../ui/marks";
import { recall, remember } from "../../ui/stored";
import { t } from "./messages";

/** A text that is being edited, and what names the copy that it began from. */
export interface Edit<Base> {
  text: string;
  base: Base;
}

/** Keeps an edit until it is saved or cancelled, through reloads and other views. */
export function useEdit<Base>(name: string) {
  const key = `draft.${name}`;
  const [edit, setEdit] = useState((): Edit<Base> | undefined => {
    try {
      const kept = JSON.parse(recall(key) ?? "");
      return typeof kept.text === "string" ? kept : undefined;
    } catch {
      return undefined;
    }
  });
  function change(next: Edit<Base> | undefined) {
    remember(key, next ? JSON.stringify(next) : "");
    setEdit(next);
  }
  return [edit, change] as const;
}

interface Conflict<Base> {
  /** Names the other writer's copy, which `shown` tells of. */
  base: Base;
  shown: ComponentChildren;
}

interface Props<Base> {
  label: string;
  edit: Edit<Base>;
  onChange: (edit: Edit<Base> | undefined) => void;
  save: (edit: Edit<Base>) => Promise<unknown>;
  explainConflict: () => Promise<Conflict<Base>>;
}

/** Edits a text that others may write too. It replaces their change only after it has shown it. */
export function Editor<Base>({ label, edit, onChange, save, explainConflict }: Props<Base>) {
  const [conflict, setConflict] = useState<Conflict<Base>>();
  const { busy, error, run } = useAction();
  const ref = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => ref.current?.querySelector("textarea")?.focus(), []);

  async function attempt() {
    try {
      await save({ text: edit.text, base: conflict?.base ?? edit.base });
      onChange(undefined);
    } catch (refusal) {
      if (!hasCode(refusal, "conflict")) throw refusal;
      setConflict(await explainConflict());
    }
  }
  function submit(event: Event) {
    event.preventDefault();
    if (!busy) run(attempt);
  }
  return (
    <form ref={ref} class="editor stack" onSubmit={submit}>
      <Field label={label} value={edit.text} onChange={(text) => onChange({ ...edit, text })} multiline code />
      {conflict?.shown}
      <Notice>{error}</Notice>
      <div class="row wrap">
        <Button type="submit" kind={conflict ? "danger" : "primary"}>
          {conflict ? t("replace") : common("save")}
        </Button>
        <Button onClick={() => onChange(undefined)}>{common("cancel")}</Button>
      </div>
    </form>
  );
}
