import type { VNode } from 'preact';
import { originOf } from '../../consent/origins.ts';
import { useSteady } from '../cards/steady.ts';
import { Button, IconButton, Sentence } from '../shared/controls.tsx';
import type { Tab } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { change, send } from '../shared/worker.ts';

export function Offer({ tab }: { tab: Tab }): VNode {
  const steady = useSteady(originOf(tab.url));
  const share = (): unknown => steady.check() && change({ type: 'share_tab', tab: tab.id, url: tab.url });
  return (
    <div class="notice" ref={steady.ref}>
      <p>
        <Sentence of={['offerInPopup', tab.title]} />
      </p>
      <Button label={t('shareNamed', tab.title)} disabled={!steady.isSteady} onPress={share}>
        {t('share')}
      </Button>
      <IconButton icon="close" label={t('dismiss')} onPress={() => send({ type: 'dismiss_offer', tab: tab.id })} />
    </div>
  );
}
