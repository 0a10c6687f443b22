import "./settings.css";
import { isOwner } from "../../app/me";
import { Notice } from "../../ui/marks";
import { Page } from "../../ui/Page";
import { Limits } from "./Limits";
import { Models } from "./Models";
import { t } from "./messages";
import { Review } from "./Review";
import { Secrets } from "./Secrets";
import { Users } from "./Users";

const tabs = { models: Models, limits: Limits, review: Review, secrets: Secrets, users: Users };

export default function Settings({ path }: { path: string[] }) {
  const names = (Object.keys(tabs) as (keyof typeof tabs)[]).filter((name) => isOwner() || name !== "secrets");
  const chosen = names.find((name) => name === path[0]) ?? "models";
  const Tab = tabs[chosen];
  return (
    <Page title={t("settings")}>
      <nav class="settings-tabs" aria-label={t("sections")}>
        {names.map((name) => (
          <a key={name} href={`#/settings/${name}`} aria-current={name === chosen ? "page" : undefined}>
            {t(name)}
          </a>
        ))}
      </nav>
      <Notice tone="plain">{!isOwner() && t("ownerOnly")}</Notice>
      <fieldset class="settings-body stack" disabled={!isOwner()}>
        <Tab />
      </fieldset>
    </Page>
  );
}
