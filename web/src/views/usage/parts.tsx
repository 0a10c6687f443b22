import { useState } from "preact/hooks";
import { number } from "../../i18n/format";
import { Button } from "../../ui/Button";
import { t } from "./messages";

const atFirst = 8;

/** The first few items, and a button for the rest if there are any. */
export function useFirst<T>(items: T[]) {
  const [all, setAll] = useState(false);
  const more = !all && items.length > atFirst && (
    <Button kind="quiet" class="show-all" onClick={() => setAll(true)}>
      {t("showAll", { count: number(items.length) })}
    </Button>
  );
  return [all ? items : items.slice(0, atFirst), more] as const;
}

/** The cell that takes the rest of a row's width. */
export function SessionLink({ id, title }: { id: string; title: string }) {
  return (
    <td class="session-cell clip">
      <a href={`#/s/${id}`}>{title || id}</a>
    </td>
  );
}
