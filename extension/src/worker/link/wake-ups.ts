const ALARM = 'link';
/** The shortest period that Chrome allows. */
const ALARM_MINUTES = 0.5;

let listener: (() => void) | undefined;
const wake = (): void => listener?.();

// Chrome restarts an ended worker only for listeners that were added in its first turn.
chrome.alarms.onAlarm.addListener(({ name }) => name === ALARM && wake());
chrome.runtime.onStartup.addListener(wake);
chrome.runtime.onInstalled.addListener(wake);
chrome.windows.onFocusChanged.addListener((windowId) => windowId !== chrome.windows.WINDOW_ID_NONE && wake());

/** Fires at moments when it is worth trying to connect again. */
export function onWakeUp(callback: () => void): void {
  listener = callback;
}

/** The alarm brings back a worker that died. Setting it again would put it off, so one that is set is left alone. */
export async function keepWaking(on: boolean): Promise<void> {
  if (!on) await chrome.alarms.clear(ALARM);
  else if (!(await chrome.alarms.get(ALARM))) await chrome.alarms.create(ALARM, { periodInMinutes: ALARM_MINUTES });
}
