import { type View, view } from '../observe/view.ts';

export const observeReads = {
  view: (_params: null): View => view(),
};
