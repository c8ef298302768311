import type { VNode } from 'preact';
import { follow } from '../../shared/worker.ts';
import { PagePresets } from './presets.tsx';
import { Secrets } from './secrets.tsx';

const saved = follow('ui/saved');

export function SavedSections(): VNode | null {
  if (!saved.value) return null;
  return (
    <>
      <Secrets secrets={saved.value.secrets} />
      <PagePresets presets={saved.value.presets} />
    </>
  );
}
