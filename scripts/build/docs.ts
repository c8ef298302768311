import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.ts';
import { toolsDoc } from './tools-doc.ts';

writeFileSync(join(root, 'docs', 'tools.md'), toolsDoc());
