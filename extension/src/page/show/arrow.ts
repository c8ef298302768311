/** The agent's cursor, in a page and in a recording: an SVG path with its tip at 0, 0. */
export const ARROW = { path: 'M0 0 V19 L5 14.5 L8.5 22 L12 20.5 L8.5 13 H15 Z', fill: '#7b2fd6', edge: '#ffffff' };
