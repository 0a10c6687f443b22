import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { Await } from "../../ui/Await";
import { useAction, useLoad } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { t } from "./messages";
import { Group } from "./parts";
import { SettingsForm } from "./SettingsForm";

const kinds: api.RuleKind[] = ["allow", "deny", "outward", "notes"];

export function Review() {
  const loaded = useLoad(() => http.get<api.Rules>("/rules"), []);
  return (
    <>
      <Group title={t("commands")} about={t("commandsAbout")}>
        <SettingsForm keys={["computer", "review", "review_model"]} />
      </Group>
      <Await loaded={loaded}>
        {(rules) =>
          kinds.map((kind) => <RuleList key={kind} kind={kind} rules={rules[kind]} onChanged={loaded.reload} />)
        }
      </Await>
    </>
  );
}

function RuleList({ kind, rules, onChanged }: { kind: api.RuleKind; rules: string[]; onChanged: () => void }) {
  const [text, setText] = useState("");
  const { error, run } = useAction();
  const change = (body: api.RulesChange) => run(() => http.patch("/rules", body).then(onChanged));
  async function add(event: Event) {
    event.preventDefault();
    // The next rule may have been begun meanwhile.
    if (await change({ add: [{ kind, text }] })) setText((now) => (now === text ? "" : now));
  }
  const look = kind === "notes" ? "" : "mono";
  return (
    <Group title={t(kind)} about={t(`${kind}About`)}>
      <ul class="settings-rows rules bare">
        {rules.map((rule) => (
          <li key={rule} class="row">
            <span class={`grow verbatim ${look}`}>{rule}</span>
            <IconButton
              icon="close"
              label={t("removeNamed", { name: rule })}
              onClick={() => change({ remove: [{ kind, text: rule }] })}
            />
          </li>
        ))}
        <li>
          <form class="row" onSubmit={add}>
            <input
              class={`input ${look}`}
              aria-label={t(kind)}
              placeholder={t(`${kind}Example`)}
              required
              autocomplete="off"
              autocapitalize="off"
              spellcheck={kind === "notes"}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
            <Button type="submit">{t("add")}</Button>
          </form>
        </li>
      </ul>
      <Notice>{error}</Notice>
    </Group>
  );
}
