// Compares the name of each control in Chromium's accessibility tree with the one that Tabduct computes.
// Usage: npx tsx scripts/names/main.ts <site folder> <page>… (each page is a path within the folder)

import { join } from 'node:path';
import { build } from 'esbuild';
import { startRig } from '../../extension/test/rig/index.ts';

const CONTROLS =
  /^(button|checkbox|combobox|link|listbox|menuitem\w*|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem|DisclosureTriangle)$/;

interface AxNode {
  ignored: boolean;
  backendDOMNodeId?: number;
  role?: { value: string };
  name?: { value: string };
}

/** Chromium keeps the glyphs of icon fonts in a name. They say nothing, and Tabduct drops them. */
const comparable = (name: string): string =>
  name
    .replace(/[\p{Co}\u200b]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, '../../extension/src/page/dom/name.ts')],
  bundle: true,
  write: false,
  globalName: 'names',
  // DevTools' own world has no extension API, so closed shadow roots are not entered here.
  banner: { js: 'var chrome = { dom: { openOrClosedShadowRoot: () => null } };' },
});

const [folder = '.', ...pages] = process.argv.slice(2);
const rig = await startRig({ start: false });
let [agreed, total] = [0, 0];
try {
  const base = rig.site.folder('/site', folder);
  for (const page of pages) {
    const tab = await rig.open(base + page);
    await tab.withSession(async (session) => {
      const { frameTree } = await session.send('Page.getFrameTree', {});
      const { executionContextId } = await session.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
      await session.send('Runtime.evaluate', { expression: outputFiles[0]?.text, contextId: executionContextId });
      const { nodes }: { nodes: AxNode[] } = await session.send('Accessibility.getFullAXTree', {});
      const controls = nodes.filter(
        (node) => !node.ignored && node.backendDOMNodeId && CONTROLS.test(node.role?.value ?? ''),
      );
      const compare = async ({ backendDOMNodeId: backendNodeId, name }: AxNode): Promise<void> => {
        const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId });
        const { result } = await session.send('Runtime.callFunctionOn', {
          objectId: object.objectId,
          // The parts of a date field or a video player are Chromium's own, and no page has them.
          functionDeclaration:
            'function () { return document.contains(this) || this.getRootNode().host?.shadowRoot ? names.nameOf(this) : null }',
        });
        if (typeof result.value !== 'string') return;
        const [theirs, ours] = [comparable(name?.value ?? ''), comparable(result.value)];
        total++;
        if (theirs === ours) agreed++;
        else console.log(`${page}: Chromium ${JSON.stringify(theirs)}, Tabduct ${JSON.stringify(ours)}`);
      };
      await Promise.all(controls.map(compare));
    });
    await tab.close();
  }
} finally {
  await rig.close();
}
console.log(`${agreed} of ${total} controls agree (${((100 * agreed) / total).toFixed(2)}%).`);
