import type { VNode } from 'preact';
import { PRESET_LIMITS, type Preset, parseMatch, replacedBy } from '../../../saved/presets.ts';
import { Exact } from '../../cards/exact.tsx';
import { useSteady } from '../../cards/steady.ts';
import { Button, Check, Sentence } from '../../shared/controls.tsx';
import { Icon } from '../../shared/icons.tsx';
import { Section } from '../../shared/page.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { changeSaved, Editable, RowButtons, SavedForm } from './form.tsx';

const tick = (id: string, ticked: boolean): unknown => changeSaved({ type: 'tick_preset', id, ticked });

function PresetForm({ old, onClose }: { old?: Preset; onClose(): void }): VNode {
  const { nameLength, textLength } = PRESET_LIMITS;
  return (
    <SavedForm
      onClose={onClose}
      fields={[
        { name: 'name', label: t('pagePresetName'), kind: 'text', value: old?.name },
        { name: 'match', label: t('pagePresetMatch'), kind: 'text', hint: t('pagePresetMatchHint'), value: old?.match },
        { name: 'css', label: t('pagePresetCss'), kind: 'code', value: old?.css },
        { name: 'code', label: t('pagePresetCode'), kind: 'code', hint: t('pagePresetCodeHint'), value: old?.code },
      ]}
      read={(textOf) => {
        const [name, match, css, code] = [textOf('name'), parseMatch(textOf('match')), textOf('css'), textOf('code')];
        if (!name || name.length > nameLength) return { field: 'name', message: t('pagePresetBadName', nameLength) };
        if (!match) return { field: 'match', message: t('pagePresetBadMatch') };
        if (!css && !code) return { field: 'css', message: t('pagePresetEmpty') };
        const tooLong = (['css', 'code'] as const).find((field) => textOf(field).length > textLength);
        if (tooLong)
          return { field: tooLong, message: t('pagePresetTooLong', textLength.toLocaleString(t('language'))) };
        return { type: 'save_preset', id: old?.id, content: { name, match, css, code } };
      }}
    />
  );
}

/** A draft shows all that it would run, next to its tick. */
function Draft({ preset, replaces }: { preset: Preset; replaces: boolean }): VNode {
  return (
    <>
      <p class="warning">
        <Icon name="warning" />
        <span>
          <Sentence of={[replaces ? 'pagePresetDraftReplaces' : 'pagePresetDraft', oneLine(preset.draftBy ?? '')]} />
        </span>
      </p>
      {preset.css && <Exact text={preset.css} look="code" />}
      {preset.code && <Exact text={preset.code} look="code" />}
    </>
  );
}

/** An agent can swap its draft, or move it, just as the user reaches for the tick. */
function DraftTick({ id, label }: { id: string; label: string }): VNode {
  const steady = useSteady(id);
  return (
    <div ref={steady.ref}>
      <Check on={false} disabled={!steady.isSteady} onChange={(on) => steady.check() && tick(id, on)}>
        <bdi>{label}</bdi>
      </Check>
    </div>
  );
}

function Row({ preset, all }: { preset: Preset; all: readonly Preset[] }): VNode {
  const { id, name, match, ticked, draftBy } = preset;
  const label = draftBy === undefined ? oneLine(name) : t('pagePresetDraftName', oneLine(name));
  return (
    <Editable form={(close) => <PresetForm old={preset} onClose={close} />}>
      {(open) => (
        <>
          <div class="field">
            <div>
              {draftBy === undefined ? (
                <Check on={ticked} onChange={(on) => tick(id, on)}>
                  <bdi>{label}</bdi>
                </Check>
              ) : (
                <DraftTick id={id} label={label} />
              )}
              <p class="hint">{match}</p>
            </div>
            <RowButtons name={label} onEdit={open} onDelete={() => changeSaved({ type: 'delete_preset', id })} />
          </div>
          {draftBy !== undefined && <Draft preset={preset} replaces={replacedBy(all, preset) !== undefined} />}
        </>
      )}
    </Editable>
  );
}

export function PagePresets({ presets }: { presets: readonly Preset[] }): VNode {
  const needsUserScripts = !chrome.userScripts && presets.some(({ code, ticked }) => code && ticked);
  return (
    <Section title={t('pagePresets')} hint={t('pagePresetsHint')}>
      {presets.map((preset) => (
        <Row key={preset.id} preset={preset} all={presets} />
      ))}
      <Editable form={(close) => <PresetForm onClose={close} />}>
        {(open) => <Button onPress={open}>{t('pagePresetAdd')}</Button>}
      </Editable>
      {needsUserScripts && (
        <div class="field">
          <div>
            <p class="hint">{t('pagePresetUserScripts')}</p>
          </div>
          <Button onPress={() => chrome.tabs.create({ url: `chrome://extensions/?id=${chrome.runtime.id}` })}>
            {t('pagePresetOpenDetails')}
          </Button>
        </div>
      )}
    </Section>
  );
}
