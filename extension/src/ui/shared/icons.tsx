import type { VNode } from 'preact';

const BELL = 'M4 11V7a4 4 0 0 1 8 0v4l1 1.5H3zM6.75 14.25h2.5';

const PATHS = {
  close: 'M4 4l8 8M12 4l-8 8',
  chevron: 'M4.5 6.5l3.5 3.5 3.5-3.5',
  bell: BELL,
  bellOff: `${BELL}M2 2l12 12`,
  moon: 'M13.5 9.5a5.75 5.75 0 1 1-7-7 5 5 0 0 0 7 7z',
  eye: 'M1.5 8s2.5-4.5 6.5-4.5 6.5 4.5 6.5 4.5-2.5 4.5-6.5 4.5S1.5 8 1.5 8zM8 6.25a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5z',
  tabs: 'M2 5.5h9.5V13H2zM4.5 3H14v7.5',
  globe: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM2 8h12M8 2c-3 3-3 9 0 12 3-3 3-9 0-12z',
  pick: 'M13 5.5v-3H2.5V13h3M7.5 7.5l6.5 2.25-3 1.25-1.25 3z',
  plus: 'M8 3v10M3 8h10',
  back: 'M13 8H3M7 4L3 8l4 4',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  stop: 'M4.5 4.5h7v7h-7z',
  tick: 'M3.5 8.5l3 3 6-7',
  more: 'M8 2.75a.5.5 0 1 0 .01 0M8 7.5a.5.5 0 1 0 .01 0M8 12.25a.5.5 0 1 0 .01 0',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.75V8l2.25 1.5',
  chat: 'M2.5 3h11v8H7l-3 2.5V11H2.5z',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3.25V2.5h-8v8h.75',
  file: 'M4 2h5l3 3v9H4zM9 2v3h3',
  paperclip:
    'M12.5 7.5l-4.75 4.75a2.83 2.83 0 0 1-4-4l5-5a1.9 1.9 0 0 1 2.7 2.7L6.6 10.8a.95.95 0 0 1-1.35-1.35L9.5 5.2',
  quote: 'M3 3v10M6 5h7M6 8h7M6 11h4',
  sliders: 'M2.5 5h6M11.5 5h2M2.5 11h2M7.5 11h6M10 3.5a1.5 1.5 0 1 0 .01 0M6 9.5a1.5 1.5 0 1 0 .01 0',
  trash: 'M3 4.5h10M6 4.5v-2h4v2M4.25 4.5l.5 9h6.5l.5-9',
  warning: 'M8 2.5l6 11H2zM8 7v3M8 11.75v.01',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** From the browser's own cache: a tab's `favIconUrl` would have the extension fetch from the network. */
export function Favicon({ url }: { url: string }): VNode {
  return <img class="icon" alt="" src={`/_favicon/?${new URLSearchParams({ pageUrl: url, size: '32' })}`} />;
}
