import type { ChromeTabId } from '../../../consent/state.ts';

/** The panel sends one `PickRequest` on this port and gets one `PickReply`. Closing the port ends the pick. */
export const PICK_PORT = 'ui/pick';

export interface PickRequest {
  tab: ChromeTabId;
}

export interface PickReply {
  /** `data` is text, in base64. */
  picked?: { data: string; url: string };
  failed?: boolean;
}
