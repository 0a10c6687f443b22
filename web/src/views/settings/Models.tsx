import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { refreshMe } from "../../app/me";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Notice } from "../../ui/marks";
import { toast } from "../../ui/toast";
import { loadModels } from "./data";
import { ModelForm } from "./ModelForm";
import { t } from "./messages";
import { providerName } from "./modelMessages";
import { Group, Remove, Rows } from "./parts";
import { LoadedForm } from "./SettingsForm";

const ofModel = ["model", "base_url", "price", "context_window"];

export function Models() {
  const loaded = useLoad(loadModels, []);
  function saved() {
    toast(t("saved"));
    loaded.reload();
  }
  return (
    <Await loaded={loaded}>
      {(models) => (
        <>
          <Group title={t("defaultModel")} about={t("defaultModelAbout")}>
            <Overrides settings={models.settings.settings.filter((s) => s.override && ofModel.includes(s.key))} />
            <div class="panel">
              <ModelForm models={models} onSaved={saved} />
            </div>
            <LoadedForm loaded={models.settings} keys={["fallback_model", "cheap_model", "keep_history"]} />
          </Group>
          <Keys providers={models.providers.filter((p) => p.key !== "none")} onRemoved={loaded.reload} />
        </>
      )}
    </Await>
  );
}

function Overrides({ settings }: { settings: api.Setting[] }) {
  const lines = settings.map((s) => <p key={s.key}>{t("overridden", { origin: s.override ?? "", value: s.value })}</p>);
  return <Notice tone="warn">{lines.length > 0 && lines}</Notice>;
}

function Keys({ providers, onRemoved }: { providers: api.Provider[]; onRemoved: () => void }) {
  const remove = (name: string) => http.delete(`/providers/${name}/key`).then(refreshMe).then(onRemoved);
  return (
    <Group title={t("keys")} about={t("keysAbout")}>
      <Rows empty={t("noKeys")}>
        {providers.map((p) => (
          <li key={p.name} class="row">
            <span class="grow">{providerName(p.name)}</span>
            <span class="muted small">{p.key === "saved" ? t("keySaved") : <code>{p.key_variable}</code>}</span>
            {p.key === "saved" && (
              <Remove name={providerName(p.name)} warning={t("removeKey")} onRemove={() => remove(p.name)} />
            )}
          </li>
        ))}
      </Rows>
    </Group>
  );
}
