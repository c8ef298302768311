import { declarations } from '../../../generated/declarations.ts';
import { type Check, expect, expectEqual, show } from '../../check.ts';
import { expectSuccess } from '../../results.ts';
import { ERAS, INITIALIZE } from '../agent.ts';
import { isListening } from '../ports.ts';
import type { Stage } from '../stage.ts';

type Headers = Record<string, string | undefined>;

const META = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const MIN_BODY_BYTES = 4_000_000;

/** Sends the headers with an `initialize`, a call in a session and a 2026 call, as hosts handle each in its own way. */
async function expectStatus(stage: Stage, status: number, variants: Headers[]): Promise<void> {
  const call = (params: object): string =>
    JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'tools/call', params: { name: 'list_tabs', ...params } });
  const { session } = await stage.post();
  const requests: [string, Headers, string][] = [
    ['initialize', {}, INITIALIZE],
    ['a call in a session', { 'mcp-session-id': session, 'mcp-protocol-version': '2025-11-25' }, call({})],
    [
      'a 2026 call',
      { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'list_tabs' },
      call({ _meta: META }),
    ],
  ];
  for (const variant of variants) {
    for (const [what, headers, body] of requests) {
      const reply = await stage.post({ ...headers, ...variant }, body);
      expectEqual(reply.status, status, `The status of ${what} with ${show(variant)}`);
    }
  }
}

function refuses(clause: string, title: string, status: number, variants: (stage: Stage) => Headers[]): Check<Stage> {
  return {
    clause,
    title,
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      await expectStatus(stage, status, variants(stage));
      expectEqual(browser.calls, [], 'The calls that reached the extension');
    },
  };
}

export const endpointChecks: Check<Stage>[] = [
  {
    clause: '5.1',
    title: 'listens at TABDUCT_PORT on 127.0.0.1 alone',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      // A server that is bound to every address also answers on these, which are still loopback.
      for (const address of ['127.0.0.2', '::1']) {
        expect(!(await isListening(stage.port, address)), `The port is also open on ${address}.`);
      }
    },
  },
  refuses('5.2', 'refuses a missing or wrong token', 401, ({ hello: { token } }) =>
    [undefined, 'Bearer', `Bearer ${token.slice(0, -1)}`, `Bearer ${token}x`, `Bearer ${'x'.repeat(token.length)}`].map(
      (authorization) => ({ authorization }),
    ),
  ),
  refuses('5.3', 'refuses any Origin', 403, ({ port }) =>
    ['https://page.test', 'null', `http://127.0.0.1:${port}`, 'http://localhost:3000'].map((origin) => ({ origin })),
  ),
  refuses('5.4', 'refuses a foreign Host', 403, ({ port }) =>
    ['page.test', '127.0.0.1.page.test', 'localhost.page.test'].map((name) => ({ host: `${name}:${port}` })),
  ),
  {
    clause: '5.4',
    title: 'accepts a loopback Host with any port',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      await expectStatus(stage, 200, [
        { host: `localhost:${stage.port}` },
        { host: '127.0.0.1:9' },
        { host: '[::1]:9' },
      ]);
    },
  },
  {
    clause: '5.5',
    title: 'serves MCP clients of both eras',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      for (const era of ERAS) expectSuccess(await (await stage.agent(era)).call('list_tabs'), `A ${era} call`);
    },
  },
  {
    clause: '5.6',
    title: 'serves a session from before a restart',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const { session } = await stage.post();
      expect(session, 'initialize gave no Mcp-Session-Id.');
      await stage.stopHost(browser);
      await stage.join();
      const headers = { 'mcp-session-id': session, 'mcp-protocol-version': '2025-11-25' };
      const { status } = await stage.post(headers, JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'tools/list' }));
      expectEqual(status, 200, 'The status in the old session');
    },
  },
  {
    clause: '5.7',
    title: 'lists the default tools as they are declared',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      const declared = Object.values(declarations).filter(({ toolset }) => toolset === 'default');
      const names = (tools: { name: string }[]): string[] => tools.map(({ name }) => name).sort();
      const keys = (properties: unknown): string[] => Object.keys(properties ?? {}).sort();
      for (const era of ERAS) {
        const listed = await (await stage.agent(era)).tools();
        expectEqual(names(listed), names(declared), 'The tools');
        for (const { name, description, inputSchema } of declared) {
          const tool = listed.find((each) => each.name === name);
          expectEqual(tool?.description, description, `The description of ${name}`);
          expectEqual(keys(tool?.inputSchema.properties), keys(inputSchema.properties), `The arguments of ${name}`);
          expectEqual(tool?.inputSchema.required ?? [], inputSchema.required ?? [], `What ${name} requires`);
          expect(!JSON.stringify(tool).includes('"$ref"'), `The schema of ${name} holds a $ref.`);
        }
      }
    },
  },
  {
    clause: '5.8',
    title: 'refuses a body that is not JSON, and takes a large one',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      expectEqual((await stage.post({}, '{not json')).status, 400, 'The status for bad JSON');
      expectEqual((await stage.post({}, INITIALIZE.padEnd(MIN_BODY_BYTES))).status, 200, 'The status for 4 MB');
    },
  },
];
