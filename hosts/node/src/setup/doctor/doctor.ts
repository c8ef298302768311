import { MCP_CLIENTS } from '../../../../../protocol/client-snippets.ts';
import { messageOf, WireError } from '../../../../../protocol/wire/errors.ts';
import { hubLogPath } from '../../state/home.ts';
import { spellCommands } from '../command-name.ts';
import { describeError } from '../report.ts';
import { checkClient } from './client-checks.ts';
import { type Finding, fail, ok, type Setting } from './finding.ts';
import { HubChecks } from './hub-checks.ts';
import { checkBuild, checkLauncher, checkManifests, checkModes, checkSandbox } from './install-checks.ts';

export interface Check extends Omit<Finding, 'mend'> {
  link: string;
  /** What was wrong before `--fix` mended it. */
  fixed?: string;
}

export interface Report {
  version: 1;
  ok: boolean;
  checks: Check[];
}

type Probe = () => Finding | undefined | Promise<Finding | undefined>;

export async function runDoctor(setting: Setting & { fix?: boolean }): Promise<Report> {
  const hub = await HubChecks.begin(setting);
  const probes: [string, Probe][] = [
    // bin/tabduct.js has already refused a Node that is too old.
    ['node', () => ok(`${process.version} on ${process.platform} ${process.arch}`)],
    ['build', checkBuild],
    // Before the hub, which closes its folder as it starts and would hide that it was open.
    ['modes', () => checkModes(setting)],
    ['manifest', () => checkManifests(setting, hub.browserConnected)],
    ['launcher', () => checkLauncher(setting)],
    ['hub', () => hub.hub()],
    ['port', () => hub.port()],
    ['token', () => hub.token()],
    ['browsers', () => hub.browsers()],
    ['call', () => hub.call()],
    ['versions', () => hub.versions()],
    ['sandbox', () => checkSandbox(setting)],
    ...MCP_CLIENTS.map((client): [string, Probe] => [`client ${client.id}`, () => checkClient(client, setting)]),
  ];
  const checks: Check[] = [];
  for (const [link, probe] of probes) {
    const check = await examine(probe, setting);
    if (check) checks.push(forReader({ link, ...check }, setting));
  }
  await hub.finish();
  return { version: 1, ok: checks.every(({ status }) => status !== 'fail'), checks };
}

/** Mending one fault can uncover the next of the same link, so it goes on while the finding changes. */
async function examine(probe: Probe, setting: Setting & { fix?: boolean }): Promise<Omit<Check, 'link'> | undefined> {
  const tried: string[] = [];
  for (;;) {
    const finding = await attempt(probe, setting);
    if (!finding) return undefined;
    const { mend, ...check } = finding;
    if (!setting.fix || !mend || tried.includes(check.detail)) {
      return { ...check, fixed: tried.filter((detail) => detail !== check.detail).join(' ') || undefined };
    }
    tried.push(check.detail);
    try {
      await mend();
    } catch (error) {
      return { ...check, fix: `It could not be mended: ${describeError(error)}` };
    }
  }
}

async function attempt(probe: Probe, { home }: Setting): Promise<Finding | undefined> {
  try {
    return await probe();
  } catch (error) {
    const fix = error instanceof WireError ? error.fix : undefined;
    return fail(messageOf(error), fix ?? `Read ${hubLogPath(home)}, and report this output if it does not help.`);
  }
}

/** The report is made to be pasted in public: no user name, and no token even if an error were to quote one. */
function forReader(check: Check, { machine }: Setting): Check {
  const clean = (text: string): string =>
    (machine.userHome.length > 1 ? text.replaceAll(machine.userHome, '~') : text).replace(
      /tabduct_[\w-]{20,}/g,
      '<token>',
    );
  const { detail, fix, fixed } = check;
  return {
    ...check,
    detail: clean(detail),
    fix: fix && clean(spellCommands(fix, machine)),
    fixed: fixed && clean(fixed),
  };
}
