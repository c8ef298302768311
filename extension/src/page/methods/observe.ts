import { cachedBody } from '../observe/cached-body.ts';
import { controlLabels } from '../observe/labels.ts';
import { masksMoved, watchMasks } from '../observe/masks.ts';
import { mediaAddresses } from '../observe/media/survey.ts';
import { holdTicket, ticketHeld } from '../observe/script-ticket.ts';
import { findSubject, keepScroll, reveal, subjectBox } from '../observe/subject.ts';
import { showPoint, untilVisible, type View, view } from '../observe/view.ts';

export const observeReads = {
  view: (_params: null): View => view(),
  untilVisible,
  showPoint,
  watchMasks,
  masksMoved,
  mediaAddresses,
  controlLabels,
  findSubject,
  subjectBox,
  reveal,
  keepScroll,
  cachedBody,
  // A ticket runs nothing. What uses it hangs on a permit.
  holdTicket,
  ticketHeld,
};
