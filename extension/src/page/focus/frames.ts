/** Chrome draws nothing for a frame that is off the screen, so the wait has an end. */
const PATIENCE_MS = 3000;

let hasDrawn = false;
document.addEventListener('visibilitychange', () => {
  hasDrawn = false;
});

/** Resolves once the document has drawn what it holds now: the second frame starts when the first is done. */
export async function awaitFrames(_params: null): Promise<void> {
  const frames = new Promise<true>((resolve) =>
    requestAnimationFrame(() => requestAnimationFrame(() => resolve(true))),
  );
  hasDrawn = await Promise.race([frames, new Promise<false>((resolve) => setTimeout(resolve, PATIENCE_MS, false))]);
}

/**
 * A document that has not drawn yet drops real input, while the debugger reports success. And Chrome sends a pointer
 * to one of several frames by what they drew last, which a scroll has just made wrong.
 */
export async function readyForInput({ pointer }: { pointer: boolean }): Promise<void> {
  if (!hasDrawn || (pointer && (window !== top || window.length > 0))) await awaitFrames(null);
}
