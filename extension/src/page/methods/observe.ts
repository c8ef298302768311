export const observeReads = {};
