interface Question {
  isWatching?: string;
}

/** For the worker: whether the user has this chat before their eyes, and so needs no notification. */
export async function isWatched(chatId: string): Promise<boolean> {
  // Chrome rejects when no page listens.
  return (await chrome.runtime.sendMessage({ isWatching: chatId } satisfies Question).catch(() => false)) === true;
}

/** For the panel that shows a chat. Returns the function that stops answering. */
export function answerForChat(chatId: string): () => void {
  const hear = (message: Question | undefined, _sender: unknown, respond: (answer: boolean) => void): boolean => {
    if (message?.isWatching !== chatId) return false;
    void chrome.windows.getCurrent().then(({ focused }) => respond(focused && !document.hidden));
    return true;
  };
  chrome.runtime.onMessage.addListener(hear);
  return () => chrome.runtime.onMessage.removeListener(hear);
}
