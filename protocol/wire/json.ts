export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const LONGEST_ESCAPE = 6;
/** A number, with the punctuation round it. */
const LONGEST_SCALAR = 30;

/** A length that the JSON text of plain data cannot exceed. */
export function longestJson(value: unknown): number {
  if (typeof value === 'string') return value.length * LONGEST_ESCAPE + LONGEST_SCALAR;
  if (typeof value !== 'object' || value === null) return LONGEST_SCALAR;
  return Object.entries(value).reduce((sum, [key, each]) => sum + longestJson(key) + longestJson(each), LONGEST_SCALAR);
}
