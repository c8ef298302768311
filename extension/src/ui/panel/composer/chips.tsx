import type { ComponentChildren, VNode } from 'preact';
import { chatAgentId } from '../../../../../protocol/agents.ts';
import type { Upload } from '../../../../../protocol/generated/chat-types.ts';
import { accessTo, tabsOf } from '../../../consent/access.ts';
import { isWeb, parseAddress, siteOf } from '../../../consent/origins.ts';
import { now } from '../../shared/clock.ts';
import { Button, IconButton } from '../../shared/controls.tsx';
import { Favicon, Icon } from '../../shared/icons.tsx';
import { isShareable } from '../../shared/sharing.ts';
import type { Tab } from '../../shared/tabs.ts';
import { type MessageName, t } from '../../shared/text.ts';
import { change } from '../../shared/worker.ts';
import { configure, settingsOf } from '../actions.ts';
import type { ChatProps } from '../context.ts';
import { MenuItem, Popover } from '../menu.tsx';
import { SWITCHES } from './options.tsx';

interface ChipProps {
  icon?: ComponentChildren;
  name: string;
  onRemove?(): unknown;
}

export function Chip({ icon, name, onRemove }: ChipProps): VNode {
  return (
    <li class="attached" title={name}>
      {icon}
      <bdi class="clip">{name}</bdi>
      {onRemove && <IconButton icon="close" label={t('remove', name)} onPress={onRemove} />}
    </li>
  );
}

export function isPicture(mimeType: string): boolean {
  return /^image\/(png|jpeg|gif|webp|avif)$/.test(mimeType);
}

export function UploadIcon({ mimeType, data, source }: Omit<Upload, 'data'> & { data?: string }): VNode {
  if (data && isPicture(mimeType)) return <img class="thumbnail" alt="" src={`data:${mimeType};base64,${data}`} />;
  return <Icon name={source ? 'quote' : 'file'} />;
}

function otherTabsOf({ view, tab, tabs, chatId, draft }: ChatProps): Tab[] {
  const held = chatId ? tabsOf(view.consent, chatAgentId(chatId)) : [];
  return [...new Set([...held, ...draft.tabs.value.map(({ id }) => id)])].flatMap(
    (id) => (id !== tab.id && tabs.byId.get(id)) || [],
  );
}

/** All that the next message carries beside its words. */
export function Chips(props: ChatProps): VNode | null {
  const { draft, chatId } = props;
  const settings = settingsOf(props);
  const removeTab = (tab: number): void => {
    draft.tabs.value = draft.tabs.value.filter(({ id }) => id !== tab);
    if (chatId) void change({ type: 'unshare', target: { tab, agent: chatAgentId(chatId) } });
  };
  const chips = [
    ...SWITCHES.filter((name) => settings[name]).map((name) => (
      <Chip key={name} name={t(`panel_${name}`)} onRemove={() => configure(props, { [name]: false })} />
    )),
    ...(settings.stayInTab ? [] : otherTabsOf(props)).map(({ id, url, title }) => (
      <Chip key={id} icon={<Favicon url={url} />} name={title} onRemove={() => removeTab(id)} />
    )),
    ...draft.uploads.value.map((upload) => (
      <Chip
        key={upload}
        icon={<UploadIcon {...upload} />}
        name={upload.name}
        onRemove={() => (draft.uploads.value = draft.uploads.value.filter((each) => each !== upload))}
      />
    )),
  ];
  return chips.length > 0 ? <ul class="chips">{chips}</ul> : null;
}

function standingOf({ view: { consent }, tab, chatId }: ChatProps): [MessageName, ...string[]] {
  if (!isShareable(consent, tab.url)) return ['panelTabClosedOff'];
  const access = accessTo(consent, chatAgentId(chatId ?? ''), tab, now());
  if (access.state === 'held') return ['panelTabHeld'];
  return access.state === 'open' ? ['panelTabShared', t(`level_${access.level}`)] : ['panelTabWillShare'];
}

/** Says which tab sending shares, before it does. */
export function TabLine(props: ChatProps): VNode {
  const { id: tab, url, title } = props.tab;
  const { consent, cards } = props.view;
  // A handoff ends by its card.
  const isPaused = consent.held.includes(tab) && !cards.some(({ question }) => question.kind === 'handoff');
  return (
    <p class="line hint tab-line" title={title}>
      <Favicon url={url} />
      <bdi>{siteOf(url)}</bdi>
      <span>{t(...standingOf(props))}</span>
      {isPaused && <Button onPress={() => change({ type: 'hold', tab, held: false })}>{t('resume')}</Button>}
    </p>
  );
}

/** Does by keyboard, and for a tab in no group, what a drag into the chat's group does. */
export function AddTab(props: ChatProps): VNode | null {
  const { view, tab, tabs, draft } = props;
  const taken = [tab, ...otherTabsOf(props)];
  const choices = [...tabs.byId.values()].filter(
    (each) => !taken.includes(each) && isWeb(parseAddress(each.url)) && isShareable(view.consent, each.url),
  );
  if (choices.length === 0 || settingsOf(props).stayInTab) return null;
  return (
    <Popover icon="tabs" label={t('panelAddTab')} side="above">
      {choices.map(({ id, url, title }) => (
        <MenuItem key={id} onPress={() => (draft.tabs.value = [...draft.tabs.value, { id, url }])}>
          <span class="line">
            <Favicon url={url} />
            <bdi class="clip">{title}</bdi>
            <span class="hint">{siteOf(url)}</span>
          </span>
        </MenuItem>
      ))}
    </Popover>
  );
}
