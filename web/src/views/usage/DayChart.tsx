import { useState } from "preact/hooks";
import type { api } from "../../api/types.gen";
import { locale } from "../../i18n";
import { Section } from "../../ui/Page";
import { type Measure, roundTop } from "./measures";

/** The server has said which day it is, so the browser's zone must not move it. */
const dayName = (day: string) =>
  new Date(day).toLocaleDateString(locale(), { month: "short", day: "numeric", timeZone: "UTC" });

const share = (part: number) => `${part * 100}%`;

/** A bar for each day. Its sizes are percentages, so it fits any width without stretching its words. */
export function DayChart({ title, days, measure }: { title: string; days: api.Share[]; measure: Measure }) {
  const [pointed, point] = useState<api.Share>();
  const top = measure.top ?? roundTop(Math.max(...days.map((day) => measure.of(day.used))));
  const words = (day: api.Share) =>
    `${dayName(day.name)} · ${day.used.calls ? measure.word(measure.of(day.used)) : "–"}`;
  const slot = 1 / days.length;
  const marked = [days[0], days[Math.floor(days.length / 2)], days.at(-1)];
  return (
    <Section title={title} actions={<span class="muted small">{pointed && words(pointed)}</span>}>
      <div class="day-chart" data-tone={measure.tone} aria-hidden="true">
        <div class="day-chart-values">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{measure.word(value)}</span>
          ))}
        </div>
        <svg aria-hidden="true" onPointerLeave={(event) => event.pointerType === "mouse" && point(undefined)}>
          {[0, 0.5, 1].map((y) => (
            <line key={y} x2="100%" y1={share(y)} y2={share(y)} />
          ))}
          {days.map((day, i) => {
            const size = measure.of(day.used) / top;
            const height = size && Math.max(0.012, size); // a small day is not taken for none
            return (
              <g key={day.name} data-pointed={day === pointed} onPointerEnter={() => point(day)}>
                <rect class="day-slot" x={share(i * slot)} width={share(slot)} height="100%" />
                <rect
                  class="day-bar"
                  x={share((i + 0.18) * slot)}
                  width={share(0.64 * slot)}
                  y={share(1 - height)}
                  height={share(height)}
                  rx="2"
                />
              </g>
            );
          })}
        </svg>
        <div class="day-chart-days">{marked.map((day) => day && <span key={day.name}>{dayName(day.name)}</span>)}</div>
      </div>
      <ul class="unseen" aria-label={title}>
        {days.map((day) => day.used.calls > 0 && <li key={day.name}>{words(day)}</li>)}
      </ul>
    </Section>
  );
}
