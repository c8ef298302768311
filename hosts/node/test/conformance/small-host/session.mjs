import { browsers } from './calls.mjs';
import { closeEndpoint, openEndpoint, token } from './endpoint.mjs';
import { serveFiles } from './files.mjs';
import { Link, Refusal } from './link.mjs';
import { fault, options, port } from './options.mjs';

const VERSION = 1;
const ANSWER_MS = 4000;
const started = new Set();

export function shutDown() {
  for (const { link } of browsers.values()) link.close();
  closeEndpoint().then(() => process.exit());
}

/** Section 4, and with --hub the parts of sections 7, 8 and 10 that are not about calls. */
export function serveBrowser(input, output) {
  const link = new Link(input, output);
  link.handlers.set('session/hello', async (hello) => {
    const { protocolVersion, instanceId: id, autoJoin } = hello;
    if (protocolVersion !== VERSION) {
      const older = protocolVersion < VERSION && !fault('blames the wrong side') ? 'extension' : 'host';
      throw new Refusal(1, 'The protocol versions differ.', `Update the ${older}.`);
    }
    if (autoJoin && started.size === 0 && !fault('starts unasked')) throw new Refusal(2, 'Start was not pressed.');
    if (browsers.has(id) && !fault('accepts a taken id')) throw new Refusal(3, 'The id is taken.');
    if (!fault('no endpoint') && !(await openEndpoint()) && !fault('hides a taken port')) {
      throw new Refusal(4, `Port ${port} is taken.`, 'Set TABDUCT_PORT.');
    }
    const self = { id, link, label: freeLabel(hello.label, id), calls: new Map() };
    browsers.set(id, self);
    started.add(id);
    link.closed.then(() => browsers.get(id) === self && browsers.delete(id));
    link.handlers.set('tool/progress', (params) => self.calls.get(params.id)?.progress(params.message));
    if (options.hub) serveHubMethods(self);
    return {
      protocolVersion: VERSION,
      version: '1.0.0',
      endpoint: `http://127.0.0.1:${port}/mcp`,
      token: token(),
      label: self.label,
      capabilities: options.hub && !fault('lingers unannounced') ? ['control', 'files', 'restart'] : [],
    };
  });
  return link;
}

const othersThan = (id) => [...browsers.values()].filter((browser) => browser.id !== id);
const freeLabel = (label, id) =>
  othersThan(id).some((other) => other.label === label) ? `${label.slice(0, 47)} ${id}` : label;
const ask = async ({ link }, method, params) => (await link.request(method, params, ANSWER_MS).answer).result;

function serveHubMethods(self) {
  const { handlers } = self.link;
  serveFiles(self);
  handlers.set('host/restart', () => {
    if (!fault('restart ends one connection') || self.calls.size === 0) setImmediate(shutDown);
    else setImmediate(() => self.link.close());
  });
  handlers.set('session/stop', () => void (fault('forgets no Start') || started.delete(self.id)));
  handlers.set('session/label', ({ label }) => {
    self.label = freeLabel(label, self.id);
    return { label: self.label };
  });
  handlers.set('browsers/list', async () => {
    const entries = othersThan(fault('lists the asker') ? undefined : self.id).map(async (other) => ({
      instanceId: other.id,
      label: other.label,
      shares: await ask(other, 'control/summarize', {}),
    }));
    return { browsers: await Promise.all(entries) };
  });
  handlers.set('browsers/control', async ({ control, instanceId }) => {
    if (instanceId && !browsers.has(instanceId)) return { unanswered: [instanceId] };
    if (!instanceId && control.action === 'stop') started.clear();
    const targets = instanceId ? [browsers.get(instanceId)] : othersThan(self.id);
    const answers = await Promise.all(targets.map((target) => ask(target, 'control/apply', control)));
    const silent = targets.filter((_, index) => !answers[index] && !fault('hides a missed revocation'));
    return { unanswered: silent.map(({ label }) => label) };
  });
}
