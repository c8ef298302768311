import { signal } from '@preact/signals';
import type { ChatParams } from '../../../../../protocol/chat.ts';
import type { ModelSetup } from '../../../../../protocol/generated/chat-types.ts';
import { request } from '../host.ts';

export const BUILTIN = 'builtin';

type Change = `models/${'setup' | 'save' | 'remove' | 'choose' | 'addServers' | 'removeServer'}`;

export const setup = signal<ModelSetup | undefined>(undefined);

/** Each of these requests answers with the whole set-up. */
export async function update<Name extends Change>(name: Name, params: ChatParams<Name>): Promise<void> {
  setup.value = await request<Change>(name, params);
}
