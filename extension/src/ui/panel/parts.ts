import type { ComponentType } from 'preact';
import type { ChatEntry } from '../../../../protocol/generated/chat-types.ts';
import type { View } from '../contract.ts';
import type { Tab } from '../shared/tabs.ts';
import type { MessageName } from '../shared/text.ts';
import { AgentsView } from './agents/view.tsx';
import type { Draft } from './composer/draft.ts';
import { HistoryView } from './history/view.tsx';
import { MemoryView } from './memory/view.tsx';
import { ModelsView } from './models/view.tsx';
import { Schedules } from './schedules/view.tsx';
import { PickButton } from './show/pick-button.tsx';
import { RecordSwitch, TaskRecording } from './show/recording.tsx';
import { skillCommands } from './skills/commands.tsx';
import { SkillsView } from './skills/view.tsx';

/** What every part of the panel is given. */
export interface PanelProps {
  view: View;
  /** The tab in front in the panel's window. */
  tab: Tab;
  /** That tab's chat, once it has one. */
  chatId?: string;
  /** The message being written. */
  draft: Draft;
}

export interface FinishedTask {
  /** In milliseconds since the epoch. */
  startedAt: number;
  endedAt: number;
  /** It was not stopped, and did not fail. */
  isDone: boolean;
  isLatest: boolean;
}

export interface PanelView {
  id: string;
  title: MessageName;
  View: ComponentType<PanelProps>;
}

export interface SlashCommand {
  /** Without the slash. */
  name: string;
  description: string;
}

/** Screens that take the chat's place, in the order of the panel's menu. */
export const VIEWS: PanelView[] = [
  { id: 'history', title: 'panelHistory', View: HistoryView },
  { id: 'schedules', title: 'schedules', View: Schedules },
  { id: 'agents', title: 'panelAgents', View: AgentsView },
  { id: 'models', title: 'modelsTitle', View: ModelsView },
  { id: 'skills', title: 'skillsTitle', View: SkillsView },
  { id: 'memory', title: 'memoryTitle', View: MemoryView },
];

/** Icon buttons beside Attach. */
export const COMPOSER_TOOLS: ComponentType<PanelProps>[] = [PickButton];

/** Rows below the chat's own options. */
export const CHAT_OPTIONS: ComponentType<PanelProps>[] = [RecordSwitch];

/** Shown under each finished task. */
export const TASK_EXTRAS: ComponentType<PanelProps & { task: FinishedTask }>[] = [TaskRecording];

/** Draws the notes of a topic in the transcript, in place of their plain text. */
export const NOTE_VIEWS: Record<string, ComponentType<{ note: ChatEntry & { type: 'note' } }>> = {};

/** Asked for their commands each time that a message is begun with a slash. */
export const COMMAND_SOURCES: (() => Promise<SlashCommand[]>)[] = [skillCommands];
