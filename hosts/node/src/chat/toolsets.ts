/** The opt-in toolsets that a chat's agent gets besides the default one. */
export const CHAT_TOOLSETS: string[] = ['memory', 'schedules', 'show'];

/** An agent's own entry of this name gives way to the session's, so that it does not call with two identities. */
export const SERVER_NAME = 'tabduct';
