import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";

export interface Models {
  providers: api.Provider[];
  settings: api.Settings;
}

export const loadSettings = () => http.get<api.Settings>("/settings");

export async function loadModels(): Promise<Models> {
  const [{ providers }, settings] = await Promise.all([
    http.get<{ providers: api.Provider[] }>("/providers"),
    loadSettings(),
  ]);
  return { providers, settings };
}

export const settingOf = (all: api.Settings, key: string): api.Setting =>
  all.settings.find((s) => s.key === key) ?? { key, saved: "", default: "", value: "" };

export const saveSettings = (settings: Record<string, string>) =>
  http.patch<api.Settings>("/settings", { settings } satisfies api.SettingsChange);
