import { randomUUID } from 'node:crypto';
import { agent, PROTOCOL_VERSION, RequestError, type Stream } from '@agentclientprotocol/sdk/unstable';
import { WireCode } from '../../../../protocol/wire/errors.ts';
import { describeError } from '../setup/report.ts';
import { VERSION } from '../state/version.ts';
import type { ModelSettings } from './models/settings.ts';
import { NoProvider, Options } from './options.ts';
import { Reporter } from './reporter.ts';
import { NamedServers } from './servers.ts';
import { Session } from './session.ts';
import { fromAcp, Toolbox } from './toolbox.ts';

/** Speaks ACP on the stream. Resolves when the client has gone and every MCP server has ended. */
export async function serveAgent(stream: Stream, settings: ModelSettings): Promise<void> {
  const sessions = new Map<string, Session>();
  const toolboxes: Toolbox[] = [];
  const sessionOf = ({ sessionId }: { sessionId: string }): Session => {
    const session = sessions.get(sessionId);
    if (!session) throw RequestError.sessionNotFound(sessionId);
    return session;
  };

  const connection = agent({ name: 'builtin' })
    .onRequest('initialize', () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: 'builtin', title: 'Built-in agent', version: VERSION },
      agentCapabilities: {
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
      },
    }))
    .onRequest('session/new', ({ params, client }) =>
      plainly(async () => {
        const options = await Options.load(settings);
        const toolbox = new Toolbox();
        toolboxes.push(toolbox);
        const given = Object.fromEntries(params.mcpServers.flatMap(fromAcp));
        // A client that gives no server has come only to see the options.
        const named = params.mcpServers.length > 0 ? new NamedServers(settings.home).all() : {};
        await toolbox.open({ ...named, ...given }, params.cwd);
        const sessionId = randomUUID();
        sessions.set(sessionId, new Session(options, settings, toolbox, new Reporter(client, sessionId)));
        return { sessionId, configOptions: options.describe() };
      }),
    )
    .onRequest('session/set_config_option', ({ params }) =>
      plainly(async () => {
        const { options } = sessionOf(params);
        await options.set(params.configId, params.value);
        return { configOptions: options.describe() };
      }),
    )
    .onRequest('session/prompt', ({ params }) => plainly(() => sessionOf(params).prompt(params.prompt)))
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.stop())
    .connect(stream);

  await connection.closed;
  for (const session of sessions.values()) session.stop();
  await Promise.all(toolboxes.map((toolbox) => toolbox.close()));
}

/** The SDK would report any error as "Internal error". */
async function plainly<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    const code = error instanceof NoProvider ? RequestError.authRequired().code : WireCode.internal;
    throw new RequestError(code, describeError(error));
  }
}
