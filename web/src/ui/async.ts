import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";

export interface Loaded<T> {
  data?: T;
  error?: string;
  reload: () => void;
}

/** Loads when the inputs change. Earlier data stays until newer arrives, and an overtaken answer is dropped. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<{ data?: T; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    let wanted = true;
    load().then(
      (data) => wanted && setState({ data }),
      (error) => wanted && setState(({ data }) => ({ data, error: messageOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [...inputs, attempt]);
  return { ...state, reload: () => setAttempt((n) => n + 1) };
}

/** Tracks what a button or form does. `run` never throws: it says whether the work succeeded. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<boolean> {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
      return true;
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
      return false;
    }
  }
  return { ...state, run };
}
