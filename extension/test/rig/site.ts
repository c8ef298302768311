import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { build } from 'esbuild';
import { listenOnLoopback } from '../../../hosts/node/src/trial/loopback.ts';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.pdf': 'application/pdf',
};

/** One loopback server, which the browser reaches under every `*.test` name. A path is the same on every host. */
export class Site {
  port = 0;
  #routes = new Map();
  #folders = new Map();
  #count = 0;
  #server = createServer((request, response) => this.#answer(request, response));

  static async start() {
    const site = new Site();
    site.port = await listenOnLoopback(site.#server);
    return site;
  }

  url(path, host = 'a.test') {
    return `http://${host}:${this.port}${path}`;
  }

  /** Serves `html`, with a doctype if it has none, and returns its URL. */
  page(html, { host = 'a.test', path = `/page-${++this.#count}`, headers = {} } = {}) {
    this.#serve(path, /^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`, TYPES['.html'], headers);
    return this.url(path, host);
  }

  /** `handler` is a `node:http` request listener. Returns the URL on a.test. */
  route(path, handler) {
    this.#routes.set(path, handler);
    return this.url(path);
  }

  /** Serves the files of `dir` under `prefix`, and returns that URL with a closing slash. */
  folder(prefix, dir) {
    const base = prefix.replace(/\/?$/, '/');
    this.#folders.set(base, dir);
    return this.url(base);
  }

  /** Bundles JSX or TypeScript that may import npm packages and CSS. Put the returned tags at the end of a page. */
  async bundle(source) {
    const { outputFiles } = await build({
      stdin: { contents: source, loader: 'tsx', resolveDir: import.meta.dirname },
      outdir: '/',
      write: false,
      bundle: true,
      jsx: 'automatic',
      // Keeps the extension's own setting, Preact, from applying.
      tsconfigRaw: '{}',
      define: { 'process.env.NODE_ENV': '"production"' },
      loader: { '.ttf': 'dataurl', '.woff': 'dataurl', '.woff2': 'dataurl', '.svg': 'dataurl', '.png': 'dataurl' },
    });
    const tags = outputFiles.map((file) => {
      const type = extname(file.path);
      const path = `/bundle-${++this.#count}${type}`;
      this.#serve(path, file.contents, TYPES[type]);
      return type === '.css' ? `<link rel="stylesheet" href="${path}">` : `<script src="${path}"></script>`;
    });
    // The style sheet comes first, so that it applies when the script runs.
    return tags.sort().join('');
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #serve(path, body, type, headers = {}) {
    this.route(path, (_request, response) => response.writeHead(200, { 'content-type': type, ...headers }).end(body));
  }

  async #answer(request, response) {
    const { pathname } = new URL(request.url, 'http://a.test');
    const handler = this.#routes.get(pathname);
    if (handler) return handler(request, response);
    // An answer here keeps a 404 for the icon out of every page's console.
    if (pathname === '/favicon.ico') return response.writeHead(204).end();
    const [prefix, dir] = [...this.#folders].find(([prefix]) => pathname.startsWith(prefix)) ?? [];
    const body = dir && (await readFile(join(dir, pathname.slice(prefix.length))).catch(() => undefined));
    if (!body) return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    return response
      .writeHead(200, { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' })
      .end(body);
  }
}
