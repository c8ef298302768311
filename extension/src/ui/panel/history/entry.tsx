import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { ChatInfo } from '../../../../../protocol/generated/chat-types.ts';
import { isWeb, parseAddress, siteOf } from '../../../consent/origins.ts';
import { Button } from '../../shared/controls.tsx';
import { showTab } from '../../shared/tabs.ts';
import { oneLine, t } from '../../shared/text.ts';
import { titleOf } from '../agents/store.ts';
import { moment } from '../figures.ts';
import { attempt, request } from '../host.ts';
import { MenuItem, Popover } from '../menu.tsx';
import type { PanelProps } from '../parts.ts';
import { openChat, showChat, tabChats } from '../route.ts';
import { tabsShowing } from '../tab-chats.ts';
import { EXPORT_FORMATS, exportChat } from './files.ts';

/** Goes to the tab that has the chat, or opens its page again. The address comes from a file, so only a web page's is opened. */
async function reopen({ view, tab }: PanelProps, { id, page }: ChatInfo): Promise<void> {
  const showing = tabsShowing(tabChats.value ?? new Map(), view.consent, id);
  const [live] = showing.includes(tab.id) ? [tab.id] : showing;
  if (live !== undefined) {
    showChat();
    return showTab(live);
  }
  if (!page || page.url === tab.url || !isWeb(parseAddress(page.url))) return openChat(tab.id, id);
  const { id: opened = tab.id } = await chrome.tabs.create({ url: page.url });
  return openChat(opened, id);
}

export function HistoryEntry(props: PanelProps & { info: ChatInfo; excerpt?: string }): VNode {
  const { info, excerpt, tab } = props;
  const { id: chatId, page } = info;
  const title = oneLine(info.title) || t('panelUntitled');
  const isDeleting = useSignal(false);
  const origin = info.schedule ? t('panelScheduled') : info.caller && t('panelDelegated', oneLine(info.caller.name));
  const facts = [moment(info.updated), titleOf(info.agent), page && siteOf(page.url), origin];
  return (
    <li class="past">
      <div class="line">
        <button type="button" class="quiet grow" onClick={() => attempt(() => reopen(props, info))}>
          <bdi class="clip">{title}</bdi>
          <span class="hint clip">{facts.filter(Boolean).join(' · ')}</span>
          {excerpt && <bdi class="hint clip">{oneLine(excerpt)}</bdi>}
        </button>
        {info.state !== 'idle' && <span class="chip acting">{t(`panelState_${info.state}`)}</span>}
        <Popover icon="more" label={t('panelMoreFor', title)} side="below">
          <MenuItem onPress={() => openChat(tab.id, chatId)}>{t('panelContinueHere')}</MenuItem>
          {EXPORT_FORMATS.map((format) => (
            <MenuItem key={format} onPress={() => attempt(() => exportChat({ chatId, format }))}>
              {t(`panelExport_${format}`)}
            </MenuItem>
          ))}
          <MenuItem onPress={() => (isDeleting.value = true)}>{t('panelDelete')}</MenuItem>
        </Popover>
      </div>
      {isDeleting.value && (
        <div class="notice bad" role="alert">
          <p>{t('panelDeleteQuestion')}</p>
          <Button onPress={() => (isDeleting.value = false)}>{t('panelKeep')}</Button>
          <Button look="danger" onPress={() => attempt(() => request('chats/delete', { chatId }))}>
            {t('panelDeleteForGood')}
          </Button>
        </div>
      )}
    </li>
  );
}
