import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Common {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
  disabled?: boolean;
}

interface TextProps extends Common {
  type?: "text" | "password";
  placeholder?: string;
  required?: boolean;
  autofocus?: boolean;
  /** For commands, paths and keys: a fixed width, and no help with spelling. */
  code?: boolean;
  multiline?: boolean;
}

export function Field({ label, hint, onChange, code, multiline, type = "text", ...rest }: TextProps) {
  const id = useId();
  const shared = {
    ...rest,
    id,
    class: code ? "input mono" : "input",
    autocomplete: "off",
    "aria-describedby": hint && `${id}-hint`,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
    ...(code && ({ spellcheck: false, autocapitalize: "off" } as const)),
  };
  return (
    <Labelled id={id} label={label} hint={hint}>
      {multiline ? <textarea {...shared} /> : <input {...shared} type={type as "text"} />}
    </Labelled>
  );
}

/** A choice among options, which map values to their words. */
export function Select({ label, hint, onChange, options, ...rest }: Common & { options: Record<string, string> }) {
  const id = useId();
  return (
    <Labelled id={id} label={label} hint={hint}>
      <select
        {...rest}
        id={id}
        class="input"
        aria-describedby={hint && `${id}-hint`}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {Object.entries(options).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

function Labelled(props: { id: string; label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label for={props.id}>{props.label}</label>
      {props.children}
      {props.hint && <p id={`${props.id}-hint`}>{props.hint}</p>}
    </div>
  );
}
