import { createServer, type Server } from 'node:http';
import { listenOnLoopback } from './loopback.ts';

const HTML = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Packing list</title>
<style>
  :root { color-scheme: light dark; font: 17px/1.5 system-ui, sans-serif; accent-color: #1a7f4b; }
  body { max-width: 32rem; margin: 4rem auto; padding: 0 1rem; }
  form { display: flex; gap: .5rem; }
  input, button { font: inherit; padding: .4rem .8rem; }
  #item { flex: 1; }
  ul { list-style: none; padding: 0; }
  li { padding: .6rem 0; border-bottom: 1px solid #8884; }
  li input { width: 1.1rem; height: 1.1rem; margin: 0 .7rem 0 0; vertical-align: -.15rem; }
  li:has(:checked) { text-decoration: line-through; }
</style>
<h1>Packing list</h1>
<p>This is Tabduct's demo page, and the only tab that is shared. An MCP client fills in the list. Then connect your own
agent, as the terminal explains, and ask it to pack the rest.</p>
<form><input id="item" aria-label="New item" placeholder="New item" required autocomplete="off"><button>Add</button></form>
<ul></ul>
<p role="status">Nothing to pack yet</p>
<script>
  const list = document.querySelector('ul');
  const count = () => {
    const packed = list.querySelectorAll(':checked').length;
    document.querySelector('[role=status]').textContent = packed + ' of ' + list.children.length + ' packed';
  };
  list.onchange = count;
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    const label = list.appendChild(document.createElement('li')).appendChild(document.createElement('label'));
    label.append(Object.assign(document.createElement('input'), { type: 'checkbox' }), item.value);
    event.target.reset();
    count();
  };
</script>`;

export async function serveDemoPage(): Promise<{ server: Server; url: string }> {
  const server = createServer((_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(HTML);
  });
  return { server, url: `http://127.0.0.1:${await listenOnLoopback(server)}/` };
}
