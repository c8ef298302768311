import { command } from '../../page-main/action/channel.ts';
import { trackingFocus } from './focus.ts';

/** What events that come from a person have in common. */
export const USER_EVENT = { bubbles: true, cancelable: true, composed: true, view: window };
const MICROTASK_ROUNDS = 4;
const MAX_FRAME_WAIT_MS = 50;

/** Resolves to whether the default action should follow. */
export async function fire(target: Element, event: Event): Promise<boolean> {
  const allowed = trackingFocus(() => EventTarget.prototype.dispatchEvent.call(target, event));
  await microtasks();
  return allowed;
}

/** Frameworks render in microtasks, which run between two real events and would not between two of ours. */
export async function microtasks(): Promise<void> {
  for (let round = 0; round < MICROTASK_ROUNDS; round++) await undefined;
}

/** Unlike a timer, a message is not throttled in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Gives the page a frame's time to react. In a hidden tab, its timers and frame callbacks are run meanwhile. */
export async function nextFrame(): Promise<void> {
  if (document.hidden) {
    for (const end = performance.now() + 17; performance.now() < end; ) await nextTask();
    command({ do: 'tick', caused: true });
  } else {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, MAX_FRAME_WAIT_MS);
    });
  }
  await nextTask();
}

/** Whether the condition comes to hold within about `frames` frames. */
export async function soon(condition: () => boolean, frames: number): Promise<boolean> {
  for (let frame = 0; frame < frames && !condition(); frame++) await nextFrame();
  return condition();
}

/** What a control fires when a person picks a value in it. */
export async function fireChange(control: Element): Promise<void> {
  await fire(control, new Event('input', { bubbles: true, composed: true }));
  await fire(control, new Event('change', { bubbles: true }));
}
