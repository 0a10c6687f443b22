import type { api } from "../../api/types.gen";
import { IconButton } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { t } from "./messages";

interface ListProps {
  label: string;
  hint?: string;
  items?: string[];
  code?: boolean;
  onChange: (items: string[]) => void;
}

/** A list of texts, each of which may have several lines. It always offers at least one. */
export function ListField({ label, hint, items = [], code, onChange }: ListProps) {
  const rows = items.length ? items : [""];
  return (
    <fieldset class="field list-field">
      <legend>{label}</legend>
      {rows.map((item, index) => (
        <div key={index} class="row">
          <textarea
            class={code ? "input mono" : "input"}
            rows={1}
            aria-label={`${label} ${index + 1}`}
            spellcheck={!code}
            autocapitalize="off"
            value={item}
            onInput={(event) => onChange(rows.with(index, event.currentTarget.value))}
          />
          {index === rows.length - 1 ? (
            <IconButton icon="plus" label={t("addTo", { list: label })} onClick={() => onChange([...rows, ""])} />
          ) : (
            <IconButton
              icon="close"
              label={t("removeFrom", { item: `${label} ${index + 1}` })}
              onClick={() => onChange(rows.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      {hint && <p>{hint}</p>}
    </fieldset>
  );
}

/** Limits as their flags are written. `standing` shows what holds for those left empty. */
export function LimitFields({
  limits,
  standing,
  onChange,
}: {
  limits: api.Limits;
  standing: api.Limits;
  onChange: (limits: api.Limits) => void;
}) {
  return (
    <div class="limit-fields">
      {(["usd", "tokens", "rounds", "time"] as const).map((kind) => (
        <Field
          key={kind}
          label={t(`limit.${kind}`)}
          value={limits[kind] ?? ""}
          placeholder={standing[kind]}
          onChange={(value) => onChange({ ...limits, [kind]: value.trim() })}
        />
      ))}
    </div>
  );
}
