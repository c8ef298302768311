/** Remembers a value until the running code returns or awaits, which is as long as the page cannot change it. */
export function perTask<T>(compute: () => T): () => T {
  let kept: { value: T } | undefined;
  return () => {
    if (!kept) {
      kept = { value: compute() };
      queueMicrotask(() => {
        kept = undefined;
      });
    }
    return kept.value;
  };
}
