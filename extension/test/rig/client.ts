import { connectClient, requestInitFor, textOf, toReply } from '../../../hosts/node/src/trial/agent.ts';

/** A real MCP client. `mcp` is the SDK's own object. */
export class RigClient {
  constructor(mcp, era) {
    this.mcp = mcp;
    this.era = era;
  }

  /** `era` is 'modern' (2026-07-28) or 'legacy' (2025, with a session and so a conversation of its own). */
  static async connect({ endpoint, token, era = 'modern', name = 'rig' }) {
    if (era === 'modern') return new RigClient(await connectClient({ endpoint, token }, name), era);
    if (era !== 'legacy') throw new Error(`The era is 'modern' or 'legacy', not ${era}.`);
    // Few tests need this SDK, and loading it takes a third of a second.
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
    const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
    const mcp = new Client({ name, version: '1' });
    await mcp.connect(new StreamableHTTPClientTransport(new URL(endpoint), { requestInit: requestInitFor(token) }));
    return new RigClient(mcp, era);
  }

  /** `options` are the SDK's, such as `signal` and `onprogress`. */
  async call(tool, args = {}, options = {}) {
    const params = { name: tool, arguments: args };
    const result =
      this.era === 'legacy' ? this.mcp.callTool(params, undefined, options) : this.mcp.callTool(params, options);
    return toReply(await result);
  }

  async ok(tool, args, options) {
    return textOf(tool, await this.call(tool, args, options));
  }

  close() {
    return this.mcp.close();
  }
}
