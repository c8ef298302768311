import { buildExtension } from './extension.ts';
import { buildHost } from './host.ts';
import { buildProtocol } from './protocol.ts';

await buildProtocol();
await Promise.all([buildExtension(), buildHost()]);
