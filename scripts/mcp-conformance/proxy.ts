import { createServer, request as forward, type Server } from 'node:http';

/** The official suite cannot send a token. This adds one, and leaves every other header as it came, Host included. */
export function tokenProxy(port: number, token: string): Server {
  return createServer((request, response) => {
    const { method, url: path } = request;
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    const upstream = forward({ host: '127.0.0.1', port, method, path, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      reply.pipe(response);
    });
    upstream.on('error', () => response.destroy());
    response.on('close', () => upstream.destroy());
    request.pipe(upstream);
  });
}
