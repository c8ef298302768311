import { join } from 'node:path';
import { extensionDir, packageRoot } from '../setup/app.ts';
import { register } from '../setup/register.ts';
import { readRegistration } from '../setup/registration.ts';
import { ensureHome } from '../state/home.ts';

export interface TrialProfile {
  userDataDir: string;
  /** The folder to load. */
  extension: string;
}

/** Registers the host for the trial's own profile, without changing what the everyday browser launches. */
export function prepareProfile(home: string): TrialProfile {
  ensureHome(home);
  const trial = join(home, 'trial');
  const userDataDir = join(trial, 'profile');
  const registered = readRegistration(home);
  const otherCopy = (registered?.app ?? packageRoot) !== packageRoot;
  // On Windows every profile launches the one registered host.
  if (otherCopy && process.platform === 'win32') return { userDataDir, extension: extensionDir(packageRoot) };
  const { extension } = register({ home: otherCopy ? trial : home, userDataDir, port: registered?.port });
  return { userDataDir, extension };
}
