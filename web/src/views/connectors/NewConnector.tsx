import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { Dialog } from "../../ui/Dialog";
import { Field, Select } from "../../ui/Field";
import { t } from "./messages";
import { pairsOf, wordsOf } from "./typed";

const reference = `\${MY_KEY}`;

export function NewConnector({ onAdded, onClose }: { onAdded: () => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const [transport, setTransport] = useState("http");
  const [target, setTarget] = useState("");
  const [pairs, setPairs] = useState("");
  const isProgram = transport === "stdio";

  function aim(): Partial<api.NewConnector> {
    if (!isProgram) return { url: target.trim(), headers: pairsOf(pairs, ":") };
    const [command, ...args] = wordsOf(target);
    return { command, args, env: pairsOf(pairs, "=") };
  }
  async function add() {
    await http.post("/connectors", { name: name.trim(), transport, ...aim() } satisfies api.NewConnector);
    onAdded();
  }
  return (
    <Dialog title={t("add")} action={t("addAction")} onSubmit={add} onClose={onClose}>
      <Field label={t("name")} placeholder="tracker" value={name} onChange={setName} required autofocus code />
      <Select
        label={t("kind")}
        value={transport}
        onChange={setTransport}
        options={{ http: t("http"), stdio: t("stdio"), sse: t("sse") }}
      />
      <Field
        label={t(isProgram ? "command" : "url")}
        hint={isProgram ? t("commandHint") : undefined}
        placeholder={isProgram ? "npx -y notes-server" : "https://mcp.example.com/mcp"}
        value={target}
        onChange={setTarget}
        required
        code
      />
      <Field
        label={t(isProgram ? "env" : "headers")}
        hint={t("pairsHint", { reference })}
        placeholder={isProgram ? `API_KEY=${reference}` : `Authorization: Bearer ${reference}`}
        value={pairs}
        onChange={setPairs}
        multiline
        code
      />
    </Dialog>
  );
}
