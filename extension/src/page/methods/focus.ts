export const focusReads = {};
export const focusWrites = {};
