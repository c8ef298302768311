/** The `_meta` of an MCP request. */
export type Meta = Record<string, unknown> | undefined;

interface ProgressNotification {
  method: 'notifications/progress';
  params: Record<string, unknown>;
}

/** Codex runs many conversations over one connection. */
export function threadOf(meta: Meta): string | undefined {
  return typeof meta?.threadId === 'string' ? meta.threadId : undefined;
}

/** Says nothing to a client that did not ask for progress. */
export function progressReporter(
  meta: Meta,
  notify: (notification: ProgressNotification) => unknown,
): (message: string) => void {
  const progressToken = meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } });
  };
}
