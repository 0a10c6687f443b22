import { useEffect, useState } from "preact/hooks";

/** The present time, for a view that must be drawn again every so often. */
export function useNow(every: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), every);
    return () => clearInterval(timer);
  }, [every]);
  return Date.now();
}
