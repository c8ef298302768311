import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { refIn, startRig } from '../../../../extension/test/rig/index.ts';
import { packageRoot } from '../../src/setup/app.ts';
import { needsPosix, put, run, sandbox } from './sandbox.ts';

const PAGE = `<title>Guests</title><input aria-label="Name">
<button onclick="document.body.dataset.added = document.querySelector('input').value">Add</button>`;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tabduct-')));
const checkout = join(scratch, 'checkout');
const filesIn = (dir) => readdirSync(dir, { recursive: true }).sort();

/** Runs without the variables by which `npm test` would point a nested npm at this checkout. */
async function succeed(cwd, command, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT_|npm_config_local_prefix)/.test(name)),
  );
  const { code, stdout, stderr } = await run(command, args, { cwd, env });
  assert.equal(code, 0, `${command} ${args.join(' ')}\n${stdout}\n${stderr}`);
  return stdout;
}

/** An install from git fetches every dependency in order to build, and most of their bytes serve only the tests. */
async function keepWhatTheBuildNeeds(git) {
  const sources = ['extension/src', 'hosts/node/src', 'protocol', 'scripts/build', ':!*.test.ts'];
  const imports = `'tsx'${await git('grep', '-hoE', "(from|import) '[^.][^']*'", '--', ...sources)}`;
  const path = join(checkout, 'package.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  for (const name of Object.keys(manifest.devDependencies)) {
    if (!imports.includes(`'${name}'`) && !imports.includes(`'${name}/`)) delete manifest.devDependencies[name];
  }
  put(path, JSON.stringify(manifest));
}

/** A repository of the working tree, since packing builds, and other tests are using this checkout's build. */
before(async () => {
  if (needsPosix.skip) return;
  const git = (...args) => succeed(checkout, 'git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args);
  await succeed(scratch, 'git', 'init', '-q', checkout);
  await git('--work-tree', packageRoot, 'add', '-A');
  await git('checkout-index', '--all');
  await keepWhatTheBuildNeeds(git);
  await git('commit', '-q', '--all', '--no-verify', '--no-gpg-sign', '-m', 'Snapshot');
  symlinkSync(join(packageRoot, 'node_modules'), join(checkout, 'node_modules'));
});
after(() => rmSync(scratch, { recursive: true, force: true }));

async function install(box, spec, ...flags) {
  const project = dirname(put(join(box.userHome, 'npx cache/package.json'), '{"type":"module"}'));
  await succeed(
    project,
    'npm',
    'install',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    '--prefix',
    project,
    ...flags,
    spec,
  );
  return project;
}

/** Registers from the install, deletes the install, and does the main job with what is left. */
async function doMainJob(box, project, bin) {
  const profile = join(box.userHome, 'profile');
  const installed = filesIn(project);
  const env = { ...box.env, PATH: dirname(process.execPath) + delimiter + box.env.PATH };
  const registered = await run(join(project, bin, 'tabduct'), ['register', '--user-data-dir', profile], {
    env,
  });
  const extensionDir = join(box.home, 'app/extension');
  assert.ok(registered.stdout.includes(extensionDir), registered.stdout + registered.stderr);
  assert.deepEqual(filesIn(project), installed, 'The package folder may be read-only');
  rmSync(project, { recursive: true });

  const rig = await startRig({ home: box.home, port: box.port, userDataDir: profile, extensionDir, register: false });
  try {
    const tabduct = async (...args) => {
      const { code, stdout, stderr } = await run(join(box.home, 'bin/tabduct'), args, { env: { HOME: box.userHome } });
      assert.equal(code, 0, stdout + stderr);
      return stdout;
    };
    const tab = await (await rig.open(PAGE)).share();
    const outline = await tab.ok('get_dom_snapshot');
    await tab.ok('type', { ref: refIn(outline, 'textbox "Name"'), text: 'Zoë' });
    await tabduct('call', 'click', '--ref', refIn(outline, 'button "Add"'));
    assert.equal(await tab.evaluate('document.body.dataset.added'), 'Zoë');
    assert.match(await tabduct('doctor'), /ok +call: .*Tabduct works/s);
  } finally {
    await rig.close();
  }
}

test('the tarball of npm pack', needsPosix, async (t) => {
  const box = await sandbox(t);
  const [{ filename, files }] = JSON.parse(
    await succeed(checkout, 'npm', 'pack', '--json', '--pack-destination', scratch),
  );
  assert.deepEqual(
    files.map(({ path }) => path).filter((path) => /\btest\b|^extension\/src/.test(path)),
    [],
  );
  const project = await install(box, join(scratch, filename));

  await t.test('has no dependencies, and a client whose types hold', async () => {
    assert.deepEqual(
      readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.')),
      ['tabduct'],
    );
    put(
      join(project, 'use.ts'),
      `import { createClient, TabductError } from 'tabduct';
const { text } = await createClient().call('click', { ref: 'e1' });
text satisfies string;
// @ts-expect-error: no such argument
await createClient().call('click', { reff: 'e1' });
// @ts-expect-error: no such code
export const isIt = (error: TabductError) => error.code === 'NOPE';`,
    );
    const tsc = join(packageRoot, 'node_modules/.bin/tsc');
    await succeed(project, tsc, '--noEmit', '--strict', '--module', 'nodenext', 'use.ts');
    const script =
      "import { createClient } from 'tabduct'; createClient().call('list_tabs', {}).catch((e) => console.log(e.code))";
    const { stdout } = await run(process.execPath, ['--input-type=module', '-e', script], {
      cwd: project,
      env: box.env,
    });
    assert.equal(stdout, 'NO_BROWSER\n');
  });

  await t.test('holds the same extension as the zip', () => {
    const folder = join(project, 'node_modules/tabduct/extension');
    const zipped = unzipSync(readFileSync(join(checkout, 'dist/tabduct-extension.zip')));
    const packed = files.flatMap(({ path }) => /^extension\/(.*)/.exec(path)?.[1] ?? []);
    assert.match(Buffer.from(zipped['dist/LICENSES.txt']).toString(), /^preact \S+ \(MIT\)\n\nThe MIT License/m);
    assert.deepEqual(Object.keys(zipped).sort(), packed.sort());
    for (const name of packed) assert.ok(readFileSync(join(folder, name)).equals(zipped[name]), name);
    assert.ok(
      existsSync(join(folder, JSON.parse(readFileSync(join(folder, 'manifest.json'))).background.service_worker)),
    );
  });

  await t.test('registers, and does the main job after its folder is cleared', () =>
    doMainJob(box, project, 'node_modules/.bin'),
  );
});

test(
  'a global install from a git URL registers, and does the main job after its folder is cleared',
  needsPosix,
  async (t) => {
    const box = await sandbox(t);
    await doMainJob(box, await install(box, `git+${pathToFileURL(checkout)}`, '--global'), 'bin');
  },
);
