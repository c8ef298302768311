import { ModelSettings } from '../../builtin/models/settings.ts';
import { modelVariables } from '../../builtin/models/variables.ts';
import { readEnvFile } from '../agents/environment.ts';

/** The settings as the built-in agent sees them, since it gets the env file's variables too. */
export const chatModelSettings = (home: string): ModelSettings =>
  new ModelSettings(home, () => modelVariables(readEnvFile(home), process.env));
