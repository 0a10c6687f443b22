import { locale } from ".";
import { t } from "./common";

// Making a formatter costs far more than using one, and a long conversation uses thousands.
const formatters = new Map<string, Intl.NumberFormat>();

export function number(value: number, options: Intl.NumberFormatOptions = { maximumFractionDigits: 4 }): string {
  const key = locale() + JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.NumberFormat(locale(), options);
  formatters.set(key, formatter);
  return formatter.format(value);
}

/** Shows cents, or four decimals where cents would hide the amount. */
export const money = (usd: number) =>
  number(usd, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    maximumFractionDigits: usd < 0.1 ? 4 : 2,
  });

export const count = (n: number) => number(n, { notation: "compact", maximumFractionDigits: 1 });

export const percent = (share: number) => number(share, { style: "percent" });

const unit = (value: number, name: string, maximumFractionDigits = 0) =>
  number(value, { style: "unit", unit: name, unitDisplay: "narrow", maximumFractionDigits });

export function bytes(n: number): string {
  if (n < 1e3) return unit(n, "byte");
  return n < 1e6 ? unit(n / 1e3, "kilobyte", 1) : unit(n / 1e6, "megabyte", 1);
}

/** Words a length of time in its two largest units. */
export function duration(seconds: number): string {
  if (seconds < 59.5) return unit(seconds, "second", seconds < 10 ? 1 : 0);
  const [total, large, small] =
    seconds < 3599.5 ? [Math.round(seconds), "minute", "second"] : [Math.round(seconds / 60), "hour", "minute"];
  return unit(Math.floor(total / 60), large) + (total % 60 ? ` ${unit(total % 60, small)}` : "");
}

/** Words how long ago something was, in one unit. */
export function age(time: string, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return t("now");
  if (minutes < 60) return unit(minutes, "minute");
  return minutes < 1440 ? unit(Math.floor(minutes / 60), "hour") : unit(Math.floor(minutes / 1440), "day");
}

/** Gives the time of day, the date too unless it is today, and the year unless it is this one. */
export function moment(time: string): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString(locale(), { year, ...day, hour: "numeric", minute: "2-digit" });
}
