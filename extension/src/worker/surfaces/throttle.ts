/** Runs `task` once, `intervalMs` after the first of a burst of calls. The caller pays for a timer at most. */
export function throttled(task: () => unknown, intervalMs: number): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      task();
    }, intervalMs);
  };
}
