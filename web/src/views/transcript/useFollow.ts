import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** This near to the end counts as being there. */
const near = 24;

/**
 * Keeps a scroller at its end while the reader is there, and leaves it alone while they are not.
 * `first` names the first thing in it. When that changes, things have come or gone above, and the view holds still.
 */
export function useFollow(first: unknown) {
  const ref = useRef<HTMLElement>(null);
  const [following, setFollowing] = useState(true);
  const state = useRef({ following, top: 0, first, fromEnd: -1 }).current;

  function follow(on: boolean) {
    state.following = on;
    setFollowing(on);
  }

  function moveTo(top: number) {
    if (!ref.current) return;
    ref.current.scrollTop = top;
    state.top = ref.current.scrollTop;
  }

  function toEnd() {
    follow(true);
    moveTo(ref.current?.scrollHeight ?? 0);
  }

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) {
    const left = scrollHeight - scrollTop - clientHeight;
    // Content that grows also leaves some below, so only a move upwards is the reader's doing.
    if (scrollTop < state.top && left > 2) follow(false);
    else if (left <= near) follow(true);
    state.top = scrollTop;
  }

  /** A reader who opens something wants it to stay where it is. */
  function onClick({ target }: Event) {
    if (!(target as Element).closest(".fold-line") || !ref.current) return;
    const scroller = ref.current;
    state.following = false;
    requestAnimationFrame(() => follow(scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= near));
  }

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller) return;
    const resized = new ResizeObserver(() => state.following && toEnd());
    for (const element of [scroller, ...scroller.children]) resized.observe(element);
    return () => resized.disconnect();
  }, []);

  if (first !== state.first && ref.current) {
    Object.assign(state, { first, fromEnd: ref.current.scrollHeight - ref.current.scrollTop });
  }
  useLayoutEffect(() => {
    const { scrollHeight = 0, scrollTop = 0 } = ref.current ?? {};
    if (state.following) toEnd();
    // Most browsers have anchored it already, and setting it again would cut a glide short.
    else if (Math.abs(scrollHeight - state.fromEnd - scrollTop) > 1) moveTo(scrollHeight - state.fromEnd);
    else state.top = scrollTop;
  }, [first]);

  return { following, toEnd, scroller: { ref, onScroll, onClick } };
}
