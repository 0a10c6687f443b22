import { useEffect, useMemo } from "preact/hooks";
import { api } from "../api/client";
import { useLoad } from "../ui/async";
import { online, watch } from ".";
import { Log } from "./log";

/** Opens a session's log at its end, and follows it. */
export function useLog(id: string) {
  const log = useMemo(() => new Log((query) => api.get(`/sessions/${id}/log`, query)), [id]);
  const opened = log.events.value !== undefined;
  const { error, reload } = useLoad(async () => opened || log.extend(), [log, online.value]);
  useEffect(() => (opened ? watch(id, log) : undefined), [log, opened]);
  return { log, error, reload };
}
