#!/usr/bin/env node
// Runs before anything is built and on any Node, so that it can name those two faults.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

/** These have a bundle of their own, which parses its own arguments and loads nothing else. */
const OWN_BUNDLE = ['call', 'mcp', 'model', 'trial', 'conformance', 'agent', 'task'];

function stop(link, detail, fix) {
  if (process.argv[2] === 'doctor' && process.argv.includes('--json')) {
    console.log(JSON.stringify({ version: 1, ok: false, checks: [{ link, status: 'fail', detail, fix }] }, null, 2));
  } else {
    console.error(`FAIL  ${link}: ${detail}\n      Fix: ${fix}`);
  }
  process.exit(1);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 20)) {
  stop('node', `Node ${process.versions.node} is too old.`, 'Install Node 20.20 or later, then run this again.');
}
const part = OWN_BUNDLE.includes(process.argv[2]) ? process.argv.splice(2, 1)[0] : 'cli';
const bundle = join(__dirname, '..', 'dist', `${part}.cjs`);
if (!existsSync(bundle)) {
  stop(
    'build',
    'Tabduct is not built.',
    'Run `npm run register` in the Tabduct folder. It installs, builds and registers.',
  );
}
require(bundle);
