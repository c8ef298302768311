/** The one element that holds all that Tabduct draws in this document. No read enters or reports it. */
export const own: { host?: Element } = {};
