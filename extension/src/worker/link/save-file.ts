import { ToolError } from '../../../../protocol/errors.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { toBase64 } from '../../browser/base64.ts';
import type { Connection } from './connection.ts';
import type { OutputFile } from './contract.ts';

const PART_BYTES = 3 * 1024 * 1024;
const MAX_LABEL_LENGTH = 60;

export async function saveFile(connection: Connection | undefined, { label, type, data }: OutputFile): Promise<string> {
  const words = label
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/[A-Za-z0-9]+(\.[A-Za-z0-9]+)*/g) ?? ['page'];
  const name = `${words.join('-').slice(0, MAX_LABEL_LENGTH)}.${type}`;
  try {
    if (!connection?.offers('files')) throw new Error('No host that saves files is connected.');
    let path: string | undefined;
    for (let end = PART_BYTES; ; end += PART_BYTES) {
      const part = { name, path, data: await toBase64(data.slice(end - PART_BYTES, end)), last: end >= data.size };
      ({ path } = await connection.peer.request(methods.writeFile, part));
      if (part.last) return path;
    }
  } catch (error) {
    throw new ToolError('FILE_FAILED', messageOf(error), 'Ask the user to free disk space and run `tabduct doctor`.');
  }
}
