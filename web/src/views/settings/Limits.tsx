import { t } from "./messages";
import { Group } from "./parts";
import { SettingsForm } from "./SettingsForm";

export function Limits() {
  return (
    <>
      <Group title={t("eachGoal")} about={t("eachGoalAbout")}>
        <SettingsForm keys={["max_usd", "max_tokens", "max_rounds", "max_time", "check_timeout"]} />
      </Group>
      <Group title={t("eachDay")} about={t("eachDayAbout")}>
        <SettingsForm keys={["daily_usd"]} />
      </Group>
    </>
  );
}
