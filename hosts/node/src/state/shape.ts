import type * as z from 'zod';
import { StateFile } from './state-file.ts';

/** A state file whose content a schema describes. */
export function shapedFile<T>(path: string, version: number, shape: z.ZodType<T>): StateFile<T> {
  return new StateFile(path, version, (value): value is T => shape.safeParse(value).success);
}
