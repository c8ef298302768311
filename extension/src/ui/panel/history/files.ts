import type { ChatParams } from '../../../../../protocol/chat.ts';
import { request } from '../host.ts';
import { inert } from '../transcript/inert.ts';

export const EXPORT_FORMATS = ['markdown', 'json'] as const;

const MIME_TYPES = { markdown: 'text/markdown', json: 'application/json' };

/** Saves the chat among the user's downloads. */
export async function exportChat(params: ChatParams<'chats/export'>): Promise<void> {
  const { fileName, text } = await request('chats/export', params);
  saveFile(fileName, params.format === 'markdown' ? inert(text) : text, MIME_TYPES[params.format]);
}

export function saveFile(fileName: string, text: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
