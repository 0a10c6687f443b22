import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Copy } from "../../ui/Copy";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { Icon } from "../../ui/Icon";
import { Badge, Notice } from "../../ui/marks";
import { t } from "./messages";
import { Group, Remove, Rows } from "./parts";

export function Users() {
  const loaded = useLoad(() => http.get<{ users: api.User[] }>("/users"), []);
  // The name is undefined while the dialog is closed.
  const [name, setName] = useState<string>();
  const [added, setAdded] = useState<api.User>();
  async function add() {
    setAdded(await http.post<api.User>("/users", { name: name?.trim() ?? "" } satisfies api.NewUser));
    loaded.reload();
  }
  async function remove(user: api.User) {
    await http.delete(`/users/${user.name}`);
    if (added?.name === user.name) setAdded(undefined);
    loaded.reload();
  }
  const action = (
    <Button icon="plus" onClick={() => setName("")}>
      {t("addMember")}
    </Button>
  );
  return (
    <Group title={t("users")} about={t("usersAbout")} action={action}>
      {added?.token && (
        <Notice tone="accent">
          <p role="status">{t("tokenOnce", { name: added.name })}</p>
          <div class="row">
            <code class="new-token grow verbatim">{added.token}</code>
            <Copy text={added.token} />
          </div>
        </Notice>
      )}
      <Await loaded={loaded}>
        {({ users }) => (
          <Rows>
            {users.map((user) => (
              <li key={user.name} class="row">
                <Icon name="user" />
                <span class="clip">{user.name}</span>
                <Badge>{t(user.role)}</Badge>
                <span class="grow" />
                {user.role === "member" && (
                  <Remove name={user.name} warning={t("removeUser")} onRemove={() => remove(user)} />
                )}
              </li>
            ))}
          </Rows>
        )}
      </Await>
      {name !== undefined && (
        <Dialog title={t("addMember")} action={t("add")} onSubmit={add} onClose={() => setName(undefined)}>
          <Field label={t("name")} hint={t("userNameHint")} value={name} onChange={setName} required autofocus code />
        </Dialog>
      )}
    </Group>
  );
}
