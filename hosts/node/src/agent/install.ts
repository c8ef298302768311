import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import spawn from 'cross-spawn';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { writeLine } from '../call/output.ts';
import { AddedAgents, type AgentDefinition, checkAgentName } from '../chat/agents/added.ts';
import { KNOWN_AGENTS } from '../chat/agents/known.ts';
import { findOnPath, thisMachine } from '../setup/machine.ts';
import { ensureHome } from '../state/home.ts';
import { Problem } from '../state/problem.ts';
import { useProxy } from '../state/proxy.ts';
import { lookUp, platformKey, type RegistryAgent } from './registry.ts';
import { unpack } from './unpack.ts';

type Start = Pick<AgentDefinition, 'command' | 'env' | 'foundIn'>;

const installsOf = (home: string, name: string): string => join(home, 'agents', name.toLowerCase());

/** Each install has a new folder, so one that fails leaves the last one working. */
export async function install(home: string, wanted: string, registry: string): Promise<AgentDefinition> {
  const id = wanted.toLowerCase();
  const known = KNOWN_AGENTS.find(({ name, registryId }) => id === name || id === registryId);
  const name = known?.name ?? id;
  checkAgentName(name);
  await useProxy(process.env);
  const agent = await lookUp(registry, known?.registryId ?? id);
  ensureHome(home);
  await mkdir(installsOf(home, name), { recursive: true });
  const folder = await mkdtemp(join(installsOf(home, name), 'v'));
  try {
    const definition = { name, title: known?.title ?? agent.name.slice(0, 64), ...(await fetchInto(agent, folder)) };
    await new AddedAgents(home).put(definition);
    await removeInstalls(home, name, folder).catch(() => {});
    return definition;
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

export async function removeInstalls(home: string, name: string, keep?: string): Promise<void> {
  const root = installsOf(home, name);
  const folders = keep ? (await readdir(root)).map((entry) => join(root, entry)) : [root];
  for (const folder of folders) if (folder !== keep) await rm(folder, { recursive: true, force: true });
}

async function fetchInto({ name, version, distribution }: RegistryAgent, folder: string): Promise<Start> {
  const announce = (source: string): void => writeLine(process.stderr, `Installing ${name} ${version} from ${source}`);
  const { npx, uvx } = distribution;
  const binary = distribution.binary?.[platformKey()];
  if (binary) {
    announce(binary.archive);
    return { command: [await unpack(binary, folder), ...(binary.args ?? [])], env: binary.env };
  }
  if (npx) {
    announce(`npm: ${npx.package}`);
    // Its script looks for `node` on PATH, and should find the one that its packages were built for.
    const foundIn = dirname(process.execPath);
    return { command: [await installPackage(npx.package, folder), ...(npx.args ?? [])], env: npx.env, foundIn };
  }
  if (!uvx)
    throw new Problem(
      `${name} has no build for ${platformKey()}.`,
      'Run it elsewhere: `tabduct agent add <name> -- ssh <host> <command>`.',
    );
  const runner = findOnPath('uvx', thisMachine());
  if (!runner) throw new Problem(`${name} runs with uvx, which was not found.`, 'Install uv, then run this again.');
  announce(`PyPI, at its first start: ${uvx.package}`);
  return { command: ['uvx', uvx.package, ...(uvx.args ?? [])], env: uvx.env, foundIn: dirname(runner) };
}

/** Once, rather than by npx at each start, which is slow and needs the network. Resolves with the program's path. */
async function installPackage(spec: string, folder: string): Promise<string> {
  const manifestIn = async (path: string): Promise<Record<string, unknown>> =>
    JSON.parse(await readFile(join(path, 'package.json'), 'utf8'));
  const namesIn = (value: unknown): string[] => (isRecord(value) ? Object.keys(value) : []);
  await writeFile(join(folder, 'package.json'), '{"private":true}\n');
  const args = [
    'install',
    '--prefix',
    folder,
    '--no-global',
    '--save',
    '--no-audit',
    '--no-fund',
    '--no-update-notifier',
    '--',
    spec,
  ];
  const { status, error } = spawn.sync('npm', args, { cwd: folder, stdio: ['ignore', 2, 2] });
  if (status !== 0)
    throw new Problem(`npm could not install ${spec}.`, error ? 'Install npm.' : 'Its output is above.');
  const [name = ''] = namesIn((await manifestIn(folder)).dependencies);
  const { bin } = await manifestIn(join(folder, 'node_modules', name));
  // As npx chooses: the program named after the package, or else the only one.
  const own = name.replace(/^@.*\//, '');
  const program = typeof bin === 'string' || namesIn(bin).includes(own) ? own : namesIn(bin)[0];
  if (!program) throw new Problem(`${spec} has no program.`, 'Report this to its makers.');
  return join(folder, 'node_modules', '.bin', process.platform === 'win32' ? `${program}.cmd` : program);
}
