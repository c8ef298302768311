/** Chrome closes the port on a larger frame from a host. In bytes, without the length prefix. */
export const MAX_FRAME_TO_EXTENSION = 1024 * 1024;
/** Chrome sends no larger frame to a host. */
export const MAX_FRAME_TO_HOST = 64 * 1024 * 1024;
/** The JSON text of a message that was sent in chunks, in UTF-16 code units. */
export const MAX_MESSAGE_LENGTH = 128 * 1024 * 1024;
