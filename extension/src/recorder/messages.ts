import type { Point } from '../page/act/types.ts';

/** A BroadcastChannel carries Blobs, and only the extension's own origin can join it. */
export const RECORDER_CHANNEL = 'recorder';

export type Order =
  /** Holds what is on screen for `afterMs`, then shows the picture. The first one sets the film's size. */
  | { do: 'show'; picture: Blob; afterMs: number }
  /** `to` is in widths of the picture. Left out, the cursor goes away. */
  | { do: 'point'; to?: Point; press: boolean; afterMs: number }
  | { do: 'finish'; afterMs: number }
  | { do: 'discard' };

export interface Progress {
  width: number;
  height: number;
  seconds: number;
  bytes: number;
  /** For `finish`. */
  video?: Blob;
}

export interface RecorderRequest {
  id: string;
  film: string;
  order: Order;
}

export type RecorderReply = { id: string } & ({ progress: Progress } | { error: string; noEncoder: boolean });
