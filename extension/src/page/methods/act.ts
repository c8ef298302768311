export const actReads = {};
export const actWrites = {};
