import { rowsOf } from '../../ui/shared/sharing.ts';
import { plural, t } from '../../ui/shared/text.ts';
import { ongoing } from '../show/ongoing.ts';
import type { UserServices } from '../state/services.ts';
import { drawIcon } from './icon.ts';
import { throttled } from './throttle.ts';

const REDRAW_MS = 30;
/** Most calls take milliseconds, so "acting" outlasts them, to be seen and not to flicker. */
const ACTING_MS = 1500;

const COLORS = { waiting: '#b45309', broken: '#c5221f', recording: '#c5221f', acting: '#1a5fd0', shared: '#137333' };

interface Badge {
  text: string;
  color: string;
  title: string;
}

function badgeOf(services: UserServices, isActing: boolean): Badge {
  const { status } = services.link;
  const asked = ongoing.list().filter(({ kind }) => kind !== 'recording');
  const waiting = services.cards().length + asked.length;
  // An agent must not be able to hide its recording behind a question.
  if (ongoing.list().length > asked.length)
    return { text: waiting > 0 ? `●${waiting}?` : 'REC', color: COLORS.recording, title: t('badgeRecording') };
  if (waiting > 0) return { text: `${waiting}?`, color: COLORS.waiting, title: plural('badgeWaiting', waiting) };
  if (status.state === 'broken') return { text: '!', color: COLORS.broken, title: status.cause };
  const rows = rowsOf(services.consent());
  if (rows.length === 0) {
    return {
      text: '',
      color: COLORS.shared,
      title: t(status.state === 'stopped' ? 'status_stopped' : 'nothingShared'),
    };
  }
  if (isActing) return { text: '•••', color: COLORS.acting, title: t('badgeActing') };
  if (rows.some(({ target }) => target === 'everything')) {
    return { text: t('badgeAll'), color: COLORS.shared, title: t('badgeEverything') };
  }
  return { text: String(rows.length), color: COLORS.shared, title: plural('badgeShared', rows.length) };
}

export function startBadge(services: UserServices): void {
  let isActing = false;
  let sawCall = false;
  let iconState = '';

  const redraw = throttled(async () => {
    const { text, color, title } = badgeOf(services, isActing);
    const icon = { isOn: services.link.status.state === 'connected', isSilent: services.consent().settings.silent };
    chrome.action.setBadgeText({ text });
    chrome.action.setBadgeBackgroundColor({ color });
    chrome.action.setTitle({ title: t(icon.isSilent ? 'badgeTitleSilent' : 'badgeTitle', title) });
    if (JSON.stringify(icon) === iconState) return;
    iconState = JSON.stringify(icon);
    chrome.action.setIcon({ imageData: await drawIcon(icon) });
  }, REDRAW_MS);

  function stayActing(): void {
    const wasActing = isActing;
    isActing = sawCall || services.busyTabs().size > 0;
    sawCall = false;
    if (isActing) setTimeout(stayActing, ACTING_MS);
    if (isActing !== wasActing) redraw();
  }

  // While calls follow one another, each costs one assignment here.
  services.onChange('activity', () => {
    if (isActing) sawCall = true;
    else stayActing();
  });
  services.onChange('consent', redraw);
  services.onChange('cards', redraw);
  services.link.onChange(redraw);
  ongoing.onChange(redraw);
  chrome.action.setBadgeTextColor({ color: '#ffffff' });
  redraw();
}
