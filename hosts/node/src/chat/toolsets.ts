/** The opt-in toolsets that a chat's agent gets besides the default one. */
export const CHAT_TOOLSETS: string[] = ['memory', 'schedules', 'show'];
