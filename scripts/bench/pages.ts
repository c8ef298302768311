import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Site } from '../../extension/test/rig/site.ts';
import { folders } from './install.ts';

export const FIELDS = [
  'First',
  'Last',
  'Company',
  'Street',
  'City',
  'Region',
  'Postcode',
  'Country',
  'Phone',
  'Website',
];
export const WANTED_ORDER = { id: 'A-1043', customer: 'Customer 43' };
export const TRACKING = 'ZX-48213-Q';

const inputs = FIELDS.map((name) => `<label>${name} entry <input class=entry></label>`).join('');
const ACTIONS = `<div><button type=button onclick="tally.textContent++; wasTrusted = event.isTrusted">Tally up</button> <b id=tally>0</b>${inputs}</div>`;

// The reply is read to its end: Playwright waits five seconds for one that is not.
const FORM = `<title>Sign up</title><h1>Join the workshop</h1>
<form onsubmit="event.preventDefault(); fetch('/done').then((reply) => reply.text()).then(() => { sent = Object.fromEntries(new FormData(this)); outerHTML = '<p>Thank you, ' + sent.First + '</p>' })">
${FIELDS.slice(0, 6)
  .map((name) => `<p><label>${name} <input name=${name}></label>`)
  .join('')}
<p><label>Size <select name=Size><option>Small<option>Medium<option>Large</select></label>
<p><label><input type=checkbox name=Terms> Accept the terms</label><p><button>Register</button></form>`;

const TABLE = `<title>Orders</title><h1>Orders</h1><table><thead><tr><th>Order<th>Customer<th>Total<tbody id=rows></table>
<button onclick="show(++page)">Next page</button><script>
let page = 0;
const row = (n) => '<tr><td>A-' + (1000 + n) + '<td>Customer ' + n + '<td>' + (n * 7 + 3) + '.50';
const show = (at) => { rows.innerHTML = Array.from({ length: 10 }, (_, n) => row(at * 10 + n)).join('') };
show(0);
</script>`;

/** All on one loopback origin. */
export async function servePages(): Promise<{ close(): void; urls: Record<string, string> }> {
  const site = await Site.start();
  const host = '127.0.0.1';
  for (const [name, dir] of Object.entries(folders)) site.folder(`/${name}`, dir);
  const at = (path: string): string => site.url(path, host);
  const page = (path: string, html: string): string => site.page(html, { host, path });
  const read = (dir: string, path: string): string => readFileSync(join(dir, path), 'utf8');
  site.route('/done', (_request, response) => response.end());
  const withActions = (html: string, before: string): string => html.replace(before, `${ACTIONS}${before}`);
  const os = read(folders.python, 'library/os.html');
  const body = /<div class="body" role="main">.*(?=<div class="sphinxsidebar")/s.exec(os)?.[0] ?? '';
  const urls = {
    blank: page('/blank', '<title>Blank</title>'),
    small: at('/todomvc/examples/vanillajs/index.html'),
    medium: at('/admin/pages/forms/general.html'),
    large: at('/python/library/stdtypes.html'),
    huge: at('/python/genindex-all.html'),
    actions: page(
      '/admin/pages/forms/actions.html',
      withActions(read(folders.admin, 'pages/forms/general.html'), '<section class="content">'),
    ),
    form: page('/form', FORM),
    table: page('/table', TABLE),
    parcel: page('/parcel', `<title>Parcel</title><h1>Your parcel has shipped</h1><p>Tracking number: ${TRACKING}</p>`),
    tracker: page(
      '/tracker',
      '<title>Track</title><label>Number <input id=number></label><button onclick="found.textContent = \'Found \' + number.value">Track</button><p id=found>',
    ),
    otherSmall: page(
      '/admin/pages/examples/small.html',
      withActions(read(folders.admin, 'pages/examples/register.html'), '<form'),
    ),
    otherLarge: page(
      '/python/library/large.html',
      os.replace('<body>', `<body><div style="position:relative;z-index:9">${ACTIONS}</div>`),
    ),
    tenfold: page('/python/library/tenfold.html', `<title>Tenfold</title>${ACTIONS}${body.repeat(10)}`),
  };
  return { urls, close: () => site.close() };
}
