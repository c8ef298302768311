import { useSignal } from '@preact/signals';
import { useCallback, useEffect, useRef } from 'preact/hooks';

const STEADY_MS = 500;
const CHECK_MS = 50;

interface Steady {
  /** For the element to watch. */
  ref: { current: HTMLDivElement | null };
  isSteady: boolean;
  /** Measures now, for a click that comes between two checks. */
  check(): boolean;
}

/**
 * Whether an element has been in view, in one place and with the same `content`, for long enough that a click was meant
 * for it. No event tells that an element was pushed aside, so this looks. The user's own scrolling does not count.
 */
export function useSteady(content: string): Steady {
  const ref = useRef<HTMLDivElement | null>(null);
  const last = useRef({ state: '', since: 0 });
  const isSteady = useSignal(false);
  const check = useCallback((): boolean => {
    const { x = 0, y = 0 } = ref.current?.getBoundingClientRect() ?? {};
    const state = [Math.round(x + scrollX), Math.round(y + scrollY), document.visibilityState, content].join();
    if (state !== last.current.state) last.current = { state, since: performance.now() };
    isSteady.value = performance.now() - last.current.since >= STEADY_MS;
    return isSteady.value;
  }, [content, isSteady]);
  useEffect(() => {
    check();
    const timer = setInterval(check, CHECK_MS);
    return () => clearInterval(timer);
  }, [check]);
  return { ref, isSteady: isSteady.value, check };
}
