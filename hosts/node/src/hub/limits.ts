export const MAX_BODY_BYTES = 8 * 1024 * 1024;
export const BODY_TOO_LARGE = `The body is larger than ${MAX_BODY_BYTES / 1024 / 1024} MiB. Send less in one call.`;
export const MAX_BATCH = 100;
export const MAX_CALLS_PER_AGENT = 128;
export const MAX_CALLS = 512;
export const MAX_CONVERSATIONS = 2000;
export const MAX_CONVERSATION_LENGTH = 200;
export const MAX_FILE_BYTES = 100 * 1024 * 1024;
export const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;
export const MAX_AUDIT_BYTES = 5 * 1024 * 1024;

/** How long the hub stays up with no browser, CLI or request. */
export const IDLE_MS = 10 * 60_000;
/** How long calls wait for a browser that was connected a moment ago. */
export const RETURN_MS = 2000;
/** How long control messages are kept for a browser that dropped out. A dead worker is back within 35 s. */
export const ABSENCE_MS = 60_000;
/** How long a browser has to answer a question that touches no page. */
export const ANSWER_MS = 3000;
/** The extension answers by the call's deadline. This covers the way back. */
export const DEADLINE_GRACE_MS = 3000;
/** How long the chat process has to end its agents when the hub stops. */
export const CHAT_EXIT_MS = 5000;
