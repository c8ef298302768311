import type { VNode } from 'preact';
import type { Consent } from '../../consent/state.ts';
import { IconButton, Sentence } from '../shared/controls.tsx';
import { Section } from '../shared/page.tsx';
import { oneLine, t } from '../shared/text.ts';
import { change } from '../shared/worker.ts';

export function Delegations({ consent: { delegations } }: { consent: Consent }): VNode {
  return (
    <Section title={t('delegations')}>
      {delegations.length === 0 && <p class="hint">{t('noDelegations')}</p>}
      {delegations.map((delegation) => {
        const names = [delegation.callerName, delegation.agent].map(oneLine);
        return (
          <div class="field" key={`${delegation.caller} ${delegation.agent}`}>
            <p>
              <Sentence of={['mayDelegate', ...names]} />
            </p>
            <IconButton
              icon="close"
              label={t('forgetDelegation', ...names)}
              onPress={() => change({ type: 'forget_delegation', delegation })}
            />
          </div>
        );
      })}
    </Section>
  );
}
