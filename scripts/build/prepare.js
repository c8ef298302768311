// npm's `prepare` step. Plain JavaScript, because it may run before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const root = realpathSync('.');
const { npm_config_global_prefix: prefix = '' } = process.env;

// For `npm install -g <git URL>`, npm builds in a temporary clone and passes -g on to that build. So the clone gets
// no dependencies, and the global folder becomes a link to the clone, which npm then deletes.
execSync(`npm run -s ${existsSync(join(root, 'node_modules', 'tsx')) ? 'build' : 'setup'}`, {
  stdio: ['ignore', 2, 2],
});

const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'tabduct');
if (basename(root).startsWith('git-clone') && existsSync(installed) && realpathSync(installed) === root) {
  unlinkSync(installed);
  mkdirSync(installed);
}
