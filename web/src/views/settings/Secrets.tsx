import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { t as common } from "../../i18n/common";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { t } from "./messages";
import { Group, Remove, Rows } from "./parts";

const pathOf = (name: string) => `/secrets/${encodeURIComponent(name)}`;
const split = (text: string) => text.split(/[\s,，、]+/).filter(Boolean);

export function Secrets() {
  const loaded = useLoad(() => http.get<{ secrets: api.Secret[] }>("/secrets"), []);
  const [editing, edit] = useState<api.Secret>();
  const add = (
    <Button icon="plus" onClick={() => edit({ name: "", hosts: [], agents: [] })}>
      {t("addSecret")}
    </Button>
  );
  return (
    <Group title={t("secrets")} about={t("secretsAbout")} action={add}>
      <Await loaded={loaded}>
        {({ secrets }) => (
          <>
            <Rows empty={t("noSecrets")}>
              {secrets.map((s) => (
                <li key={s.name} class="row">
                  <div class="grow verbatim">
                    <code>{s.name}</code>
                    <p class="muted small">{s.hosts.length > 0 && t("onlyHosts", { list: s.hosts.join(", ") })}</p>
                    <p class="muted small">{s.agents.length > 0 && t("onlyAgents", { list: s.agents.join(", ") })}</p>
                  </div>
                  <IconButton icon="edit" label={t("editNamed", { name: s.name })} onClick={() => edit(s)} />
                  <Remove
                    name={s.name}
                    warning={t("removeSecret")}
                    onRemove={() => http.delete(pathOf(s.name)).then(loaded.reload)}
                  />
                </li>
              ))}
            </Rows>
            {editing && (
              <Editor secret={editing} all={secrets} onSaved={loaded.reload} onClose={() => edit(undefined)} />
            )}
          </>
        )}
      </Await>
    </Group>
  );
}

function Editor(props: { secret: api.Secret; all: api.Secret[]; onSaved: () => void; onClose: () => void }) {
  const { secret } = props;
  const isNew = secret.name === "";
  const [name, setName] = useState(secret.name);
  const [value, setValue] = useState("");
  const [hosts, setHosts] = useState(secret.hosts.join(", "));
  const [agents, setAgents] = useState(secret.agents.join(", "));
  async function save() {
    // Adding must not quietly replace another's value and limits.
    if (isNew && props.all.some((s) => s.name === name.trim())) throw new Error(t("secretExists"));
    const change: api.SecretChange = { value, hosts: split(hosts), agents: split(agents) };
    await http.put(pathOf(name.trim()), change);
    props.onSaved();
  }
  return (
    <Dialog
      title={isNew ? t("addSecret") : t("editNamed", { name })}
      action={common("save")}
      onSubmit={save}
      onClose={props.onClose}
    >
      {isNew && (
        <Field label={t("name")} placeholder="API_TOKEN" value={name} onChange={setName} required autofocus code />
      )}
      <Field
        label={t("value")}
        hint={t(isNew ? "valueHint" : "keepValue")}
        type="password"
        value={value}
        onChange={setValue}
        required={isNew}
        code
      />
      <Field label={t("hosts")} hint={t("hostsHint")} value={hosts} onChange={setHosts} code />
      <Field label={t("agents")} hint={t("agentsHint")} value={agents} onChange={setAgents} code />
    </Dialog>
  );
}
