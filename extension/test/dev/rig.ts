import { useRig } from '../rig/index.ts';

export const filter = { mode: 'block', block: ['blocked.a.test', 'blocked.test'], allow: [], categories: {} };
export const rig = useRig({
  settings: { devtools: true, groupTabs: false, filter },
  // Chromium takes only the last such flag, so this repeats the rig's feature.
  flags: ['--enable-features=NetworkServiceInProcess2,WebMCP'],
});
