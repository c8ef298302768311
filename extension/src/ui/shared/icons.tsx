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
