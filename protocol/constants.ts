export const PROTOCOL_VERSION = 1;
export const NATIVE_HOST_NAME = 'com.tabduct.host';
/** Follows from the key in the extension's manifest. */
export const EXTENSION_ID = 'ieaihibhccnncdkndbnmfhgcjkkdlimn';
export const DEFAULT_PORT = 12311;
/** Covers queueing, asking and running. Clients give up after about 55 s. */
export const CALL_DEADLINE_MS = 50_000;
