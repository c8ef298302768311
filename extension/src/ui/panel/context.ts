import type { Tabs } from '../shared/tabs.ts';
import type { Chat } from './chat.ts';
import type { PanelProps } from './parts.ts';

/** What the chat's own components are given, beside what every part gets. */
export interface ChatProps extends PanelProps {
  tabs: Tabs;
  chat?: Chat;
}
