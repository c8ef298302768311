import type { VNode } from 'preact';
import { siteOf } from '../../consent/origins.ts';
import type { View } from '../contract.ts';
import { mount } from '../shared/mount.tsx';
import { t } from '../shared/text.ts';
import { change, problem, send } from '../shared/worker.ts';

async function shareCurrentTab(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (tab?.id !== undefined && tab.url) await change({ type: 'share_tab', tab: tab.id, url: tab.url });
}

function Popup({ view: { status, cards, consent } }: { view: View }): VNode {
  return (
    <main>
      <p role="status">
        <span class={`dot ${status.state}`} /> {t(`status_${status.state}`)}
      </p>
      {status.state === 'broken' && <p>{`${status.cause} ${status.fix}`}</p>}
      {problem.value && <p role="alert">{problem.value}</p>}
      {(status.state === 'stopped' || status.state === 'broken') && (
        <button type="button" onClick={() => send({ type: 'start' })}>
          {t('start')}
        </button>
      )}
      {cards.map((card) => (
        <article key={card.id}>
          <p>{`${card.agent.name}: ${JSON.stringify(card.question)}`}</p>
          <button type="button" onClick={() => send({ type: 'answer', card: card.id, answer: { approved: false } })}>
            {t('deny')}
          </button>
          <button type="button" onClick={() => send({ type: 'answer', card: card.id, answer: { approved: true } })}>
            {t('approve')}
          </button>
        </article>
      ))}
      <button type="button" onClick={shareCurrentTab}>
        {t('shareTab')}
      </button>
      <button type="button" onClick={() => change({ type: 'share_everything' })}>
        {t('shareEverything')}
      </button>
      <ul>
        {consent.shares.map((share) => {
          const name = share.scope === 'everything' ? t('everyTab') : siteOf(share.origin);
          return (
            <li key={share.id}>
              {name}
              <button
                type="button"
                aria-label={t('unshare', name)}
                onClick={() => change({ type: 'unshare', target: { share: share.id } })}
              >
                ✕
              </button>
            </li>
          );
        })}
      </ul>
      <button type="button" onClick={() => send({ type: 'revoke_everywhere' })}>
        {t('revokeAll')}
      </button>
      <button type="button" onClick={() => chrome.runtime.openOptionsPage()}>
        {t('settings')}
      </button>
    </main>
  );
}

mount(Popup);
