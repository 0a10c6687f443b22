import { preference } from "../ui/stored";

export const languages = { en: "English", zh: "简体中文", vi: "Tiếng Việt" } as const;
export type Language = keyof typeof languages;

const codes = Object.keys(languages) as Language[];
const preferred = (globalThis.navigator?.languages ?? []).flatMap((tag) => codes.filter((c) => tag.startsWith(c)));

export const language = preference("language", codes, preferred[0] ?? "en");

/** The language as Intl and the lang attribute name it. */
export const locale = () => (language.value === "zh" ? "zh-Hans" : language.value);

type Slots<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Slots<Rest> : never;
type Values<Text> = [Slots<Text>] extends [never] ? [] : [Record<Slots<Text>, string | number>];

/**
 * Makes the `t` function of one area of the page. English defines the keys and each key's {slots}, and a language
 * that lacks a key does not compile. "one|many" is chosen by the slot n. A component that calls `t` is drawn again
 * when the language changes.
 */
export function messages<const English extends Record<string, string>>(
  all: { en: English } & Record<Exclude<Language, "en">, Record<keyof NoInfer<English>, string>>,
) {
  function t<Key extends keyof English>(key: Key, ...[given]: Values<English[Key]>): string {
    const values: Record<string, string | number> = given ?? {};
    const [one = "", many = one] = all[language.value][key].split("|");
    return (values.n === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  }
  return Object.assign(t, { all });
}
