import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { checkExtension, EXTENSION_CHECKS } from '../../../protocol/conformance/extension/run.ts';
import { ExtensionStage } from '../../../protocol/conformance/extension/stage.ts';
import { until } from '../rig/index.ts';
import { RealExtension } from './subject.ts';

const subject = new RealExtension();
const stage = new ExtensionStage(subject, 15_000);

before(async () => {
  await subject.launch();
  await stage.start();
});
after(() => subject.close());

describe('the extension', () => {
  for (const check of EXTENSION_CHECKS) {
    test(`${check.clause} ${check.title}`, async () => {
      const { status, detail } = await checkExtension(stage, check);
      assert.equal(status, 'pass', detail);
    });
  }
});

const withParams = (message, changes) => ({ ...message, params: { ...message.params, ...changes } });
const onInbound = (matches, act) => ({
  async inbound(message, rig) {
    if (matches(message)) await act(rig);
    return message;
  },
});

/** Each wraps the real extension in a layer that breaks one clause: [name, start of the check's title, detail, layer]. */
const FAULTS = [
  [
    'shares everything when a host asks',
    'lets no message create',
    /Expected the error TAB_NOT_FOUND/,
    onInbound(
      ({ params }) => params?.action === 'share_everything',
      (rig) => rig.change({ type: 'share_everything' }),
    ),
  ],
  [
    'takes a setting from a valid control',
    'lets no message create',
    /The shares and settings/,
    onInbound(
      ({ params }) => params?.action === 'set_silent' && params.devtools,
      (rig) => rig.settings({ devtools: true }),
    ),
  ],
  [
    'takes shares from the hello',
    'takes no grant',
    /The shares and settings/,
    onInbound(
      ({ result }) => result?.shares,
      (rig) => rig.change({ type: 'share_everything' }),
    ),
  ],
  [
    'lets a host approve',
    'lets no message answer',
    // The cancellation may come during or after the click that was let through.
    /Expected the error CANCELLED|The Outcome of CANCELLED|The clicks/,
    onInbound(
      ({ method, id }) => method === 'approval/answer' && id,
      async (rig) => {
        const [card] = (await rig.view()).cards;
        await rig.command({ type: 'answer', card: card.id, answer: { approved: true } });
        await until(() => subject.lastTab.evaluate('clicks'));
      },
    ),
  ],
  [
    'does not tell agents apart',
    'reveals nothing',
    /The result for a hidden tab/,
    {
      inbound: (message) =>
        message.params?.agent ? withParams(message, { agent: { id: 'another', name: 'a' } }) : message,
    },
  ],
  [
    'ignores the deadline',
    'does not start a call',
    /Expected the error TIMEOUT/,
    {
      inbound: (message) =>
        message.params?.deadline ? withParams(message, { deadline: Date.now() + 50_000 }) : message,
    },
  ],
  [
    'leaves the tab out of a result',
    'runs a call',
    /The tabId/,
    {
      outbound: (message) =>
        message.result ? { ...message, result: { ...message.result, tabId: undefined } } : message,
    },
  ],
  [
    'puts a title in the audit log',
    'reports events',
    /An event holds 'Marmalade/,
    {
      outbound: (message) =>
        message.method === 'audit/append' ? withParams(message, { site: 'Marmalade ledger' }) : message,
    },
  ],
  [
    'confirms a revocation and does nothing',
    'summarizes its shares',
    /Expected the error TAB_NOT_FOUND/,
    {
      inbound: (message) =>
        message.params?.action === 'revoke_all' ? { ...message, method: 'session/ping' } : message,
    },
  ],
];

describe('the runner catches an extension that', () => {
  for (const [name, title, detail, layer] of FAULTS) {
    test(name, async () => {
      subject.fault = layer;
      const result = await checkExtension(
        stage,
        EXTENSION_CHECKS.find((check) => check.title.startsWith(title)),
      );
      assert.equal(result.status, 'fail');
      assert.match(result.detail, detail);
    });
  }
});
