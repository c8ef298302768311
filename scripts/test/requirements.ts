import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findBrowser } from '../../hosts/node/src/setup/browsers.ts';
import { findOnPath, thisMachine } from '../../hosts/node/src/setup/machine.ts';

const onPath = (command: string): boolean => findOnPath(command, thisMachine()) !== undefined;

/** Debian's packages that the tests need on Linux, each with the sign that it is there. */
const PACKAGES: Record<string, () => boolean> = {
  chromium: () => findBrowser() !== undefined,
  // Chromium's package depends on a font, so one is missing only where the browser is.
  'fonts-liberation': () => findBrowser() !== undefined,
  // Debian's Chromium has only English without it. Other browsers come with every language.
  'chromium-l10n': () => !existsSync('/usr/lib/chromium/locales') || existsSync('/usr/lib/chromium/locales/es.pak'),
  xvfb: () => onPath('Xvfb'),
  openbox: () => onPath('openbox'),
  xdotool: () => onPath('xdotool'),
  ffmpeg: () => onPath('ffmpeg') && onPath('ffprobe'),
  xterm: () => onPath('xterm'),
  'openssh-client': () => onPath('ssh'),
  'openssh-server': () => onPath('sshd') || existsSync('/usr/sbin/sshd'),
};

const missingPackages = (): string[] => Object.keys(PACKAGES).filter((name) => !PACKAGES[name]?.());

/** As root on Debian it installs what is missing. Otherwise it throws, and says what to install. */
export function meetRequirements(): void {
  if (process.platform !== 'linux') {
    if (!PACKAGES.ffmpeg?.()) throw new Error('The tests need ffmpeg and ffprobe on the PATH. Install FFmpeg.');
    if (findBrowser()) return;
    throw new Error('The tests need Chrome, Chromium or Edge. Install one, or set TABDUCT_BROWSER to its path.');
  }
  if (process.getuid?.() === 0 && onPath('apt-get')) install(missingPackages().filter(mayInstall));
  const missing = missingPackages();
  if (missing.length === 0) return;
  throw new Error(
    `The tests need more programs. On Debian, run:\n  sudo apt-get install ${missing.join(' ')}\n` +
      'TABDUCT_BROWSER can name a browser that is installed elsewhere.',
  );
}

/** Where systemd runs, the SSH server's package starts listening to the network. That is the owner's decision. */
function mayInstall(name: string): boolean {
  return name !== 'openssh-server' || !existsSync('/run/systemd/system');
}

function install(packages: string[]): void {
  if (packages.length === 0) return;
  console.log(`Installing ${packages.join(', ')}.`);
  const aptGet = (...args: string[]): void => {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    execFileSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  };
  aptGet('update');
  aptGet('install', '--yes', '--no-install-recommends', ...packages);
}
