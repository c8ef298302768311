import { command } from '../../page-main/action/channel.ts';
import { handOver } from '../../page-main/action/handover.ts';
import { aim, aimThrough } from '../act/aim.ts';
import { sight } from '../act/conditions.ts';
import { describeStep } from '../act/describe.ts';
import { draftsNear } from '../act/drafts.ts';
import { drawnList } from '../act/drawn-list.ts';
import { perform } from '../act/perform.ts';
import { prepareInput, verifyInput } from '../act/real-input.ts';
import { reach } from '../act/task.ts';
import type { Happenings, Point, Resolved, Watch } from '../act/types.ts';
import { receiveFilePart } from '../act/upload.ts';
import { beginStep, finish, ignoreRestless, mayLeave, mayObject, probe, takeHappenings } from '../act/watch.ts';
import { elementOf } from '../refs.ts';
import { own } from '../show/own.ts';

export const actReads = {
  describeStep,
  draftsNear,
  drawnList,
  sight,
  readiness: (_params: null): { readyState: DocumentReadyState; hooked: boolean; mayObject: boolean } => ({
    readyState: document.readyState,
    hooked: command({ do: 'ping' }),
    mayObject: mayObject(),
  }),
  probe,
  ignoreRestless: (_params: null): void => ignoreRestless(),
  finish,
};

export const actWrites = {
  perform,
  reach,
  prepareInput,
  verifyInput,
  receiveFilePart,
  /** For a document that a step may affect without acting in it. Returns whether the hooks are installed. */
  lookOn(watch: Watch): boolean {
    beginStep(watch);
    return command({ do: 'ping' });
  },
  aimAtRef: ({ ref, point }: Resolved): Point => point ?? aim(elementOf(ref)).point,
  async aimThrough({ ref, point }: { ref: string; point: Point }): Promise<Point> {
    if (own.cleared) await own.cleared;
    return aimThrough(elementOf(ref), point);
  },
  askToLeave({ watch, handsOver }: { watch: Watch; handsOver: boolean }): Happenings {
    beginStep(watch);
    const leaving = mayLeave(true);
    if (leaving && handsOver) handOver(watch.answer);
    return { ...takeHappenings(), leaving };
  },
};
