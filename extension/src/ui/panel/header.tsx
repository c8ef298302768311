import type { VNode } from 'preact';
import { IconButton } from '../shared/controls.tsx';
import { oneLine, t } from '../shared/text.ts';
import { startOver } from './actions.ts';
import type { ChatProps } from './context.ts';
import { EXPORT_FORMATS, exportChat } from './history/files.ts';
import { attempt, request } from './host.ts';
import { MenuItem, Popover } from './menu.tsx';
import { type PanelView, VIEWS } from './parts.ts';
import { showChat, showView } from './route.ts';
import { MakeSkill } from './skills/commands.tsx';
import { COPY_FORMS, copy, isCopied } from './transcript/copy.ts';

function ChatItems({ chatId }: { chatId: string }): VNode {
  const markdown = async (): Promise<string> => (await request('chats/export', { chatId, format: 'markdown' })).text;
  return (
    <>
      {COPY_FORMS.map((form) => (
        <MenuItem key={form} onPress={() => attempt(async () => copy(await markdown(), form))}>
          {t(`panelCopyChat_${form}`)}
        </MenuItem>
      ))}
      {EXPORT_FORMATS.map((format) => (
        <MenuItem key={format} onPress={() => attempt(() => exportChat({ chatId, format }))}>
          {t(`panelExport_${format}`)}
        </MenuItem>
      ))}
      <hr />
    </>
  );
}

export function Header(props: ChatProps & { shown?: PanelView }): VNode {
  const { view, tab, chat, shown } = props;
  const title = shown ? t(shown.title) : oneLine(chat?.info.value?.title ?? '') || t('panelNewChat');
  return (
    <header class="line">
      {shown && <IconButton icon="back" label={t('panelBack')} onPress={showChat} />}
      <h1 class="clip grow" title={title}>
        <bdi>{title}</bdi>
      </h1>
      <span class="hint" role="status">
        {isCopied.value && t('copied')}
      </span>
      <IconButton icon="plus" label={t('panelNewChat')} onPress={() => startOver(view.consent, tab)} />
      <IconButton icon="clock" label={t('panelHistory')} onPress={() => showView('history')} />
      <Popover icon="more" label={t('panelMenu')} side="below">
        {chat && !shown && !chat.isBusy && <MakeSkill {...props} />}
        {chat && !shown && <ChatItems chatId={chat.id} />}
        {VIEWS.filter(({ id }) => id !== 'history').map(({ id, title }) => (
          <MenuItem key={id} onPress={() => showView(id)}>
            {t(title)}
          </MenuItem>
        ))}
        <MenuItem onPress={() => chrome.runtime.openOptionsPage()}>{t('settings')}</MenuItem>
      </Popover>
    </header>
  );
}
