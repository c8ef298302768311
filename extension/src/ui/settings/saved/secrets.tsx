import type { VNode } from 'preact';
import {
  isSecretName,
  isSecretValue,
  named,
  parseSecretSite,
  placeholderOf,
  SECRET_LIMITS,
  type SecretEntry,
} from '../../../saved/secrets.ts';
import { Button } from '../../shared/controls.tsx';
import { Section } from '../../shared/page.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { addEntries, SITES } from '../entries.ts';
import { changeSaved, Editable, RowButtons, SavedForm } from './form.tsx';

function SecretForm({ old, all, onClose }: { old?: SecretEntry; all: SecretEntry[]; onClose(): void }): VNode {
  return (
    <SavedForm
      onClose={onClose}
      fields={[
        { name: 'name', label: t('secretName'), kind: 'text', value: old?.name, isFixed: old !== undefined },
        {
          name: 'value',
          label: t('secretValue'),
          kind: 'password',
          hint: t(old ? 'secretKeepValue' : 'secretValueHint'),
        },
        {
          name: 'sites',
          label: t('secretSites'),
          kind: 'text',
          hint: t('secretSitesHint'),
          value: old?.sites.join(', '),
        },
      ]}
      read={(textOf) => {
        const [name, value] = [textOf('name'), textOf('value')];
        const { list: sites, refused } = addEntries([], textOf('sites'), { ...SITES, parse: parseSecretSite });
        if (!isSecretName(name)) return { field: 'name', message: t('secretBadName') };
        if (!old && named(all, name)) return { field: 'name', message: t('secretNameTaken') };
        if (!isSecretValue(value) && !(old && value === ''))
          return { field: 'value', message: t('secretBadValue', SECRET_LIMITS.minLength, SECRET_LIMITS.maxLength) };
        if (refused.length > 0) return { field: 'sites', message: t('badSite', oneLine(refused.join(', '))) };
        if (sites.length === 0) return { field: 'sites', message: t('secretNoSites') };
        return { type: 'save_secret', name, sites, value: value || undefined };
      }}
    />
  );
}

export function Secrets({ secrets }: { secrets: SecretEntry[] }): VNode {
  return (
    <Section title={t('secrets')} hint={t('secretsHint', placeholderOf('name'))}>
      {secrets.map((secret) => (
        <Editable key={secret.name} form={(close) => <SecretForm old={secret} all={secrets} onClose={close} />}>
          {(open) => (
            <div class="field">
              <div>
                <code>{placeholderOf(secret.name)}</code>
                <p class="hint">{secret.sites.join(', ')}</p>
              </div>
              <RowButtons
                name={secret.name}
                onEdit={open}
                onDelete={() => changeSaved({ type: 'delete_secret', name: secret.name })}
              />
            </div>
          )}
        </Editable>
      ))}
      <Editable form={(close) => <SecretForm all={secrets} onClose={close} />}>
        {(open) => <Button onPress={open}>{t('secretAdd')}</Button>}
      </Editable>
    </Section>
  );
}
