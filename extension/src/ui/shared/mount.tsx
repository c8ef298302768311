import { type ComponentType, render, type VNode } from 'preact';
import type { View } from '../contract.ts';
import { t } from './text.ts';
import { follow } from './worker.ts';

/** Draws a screen from the worker's view, as soon as there is one. */
export function mount(Screen: ComponentType<{ view: View }>, title?: string): void {
  document.documentElement.lang = t('language');
  document.title = title ? `${title} – ${t('name')}` : t('name');
  const view = follow('ui/view');
  const Root = (): VNode | null => (view.value ? <Screen view={view.value} /> : null);
  render(<Root />, document.body);
}
