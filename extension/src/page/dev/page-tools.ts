import { ToolError } from '../../../../protocol/errors.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { attribute } from '../dom/native.ts';
import { queryAllDeep } from '../dom/tree.ts';
import type { PageCall } from '../messages.ts';

export interface PageTool {
  name: string;
  description: string;
  inputSchema?: object;
  annotations?: Record<string, boolean>;
}

/** The part of WebMCP for callers, which the isolated world has too. */
interface ModelContext extends EventTarget {
  getTools(): Promise<(PageTool & { window: Window })[]>;
  executeTool(tool: PageTool, input: object, options: { signal: AbortSignal }): Promise<string | null>;
}

/** Through the prototype, since an element's name can hide a property of the document. */
const modelContext = (): ModelContext | undefined => Reflect.get(Document.prototype, 'modelContext', document);

/** Chrome adds the tools of other frames of the origin, which the gate has to judge by themselves. */
async function ownTools(): Promise<PageTool[] | undefined> {
  const tools = await modelContext()
    ?.getTools()
    .catch(() => undefined);
  return tools?.filter((tool) => tool.window === window);
}

const declarationOf = ({ name, description, inputSchema, annotations }: PageTool): PageTool => ({
  name,
  description,
  inputSchema,
  annotations,
});

/** Null where the document may not use WebMCP. */
export async function pageTools(_params: null): Promise<PageTool[] | null> {
  return (await ownTools())?.map(declarationOf) ?? null;
}

export async function callPageTool(
  { tool: { name, description }, input }: { tool: PageTool; input: object },
  { signal }: PageCall,
): Promise<{ result: string | null } | { failure: string } | { filledIn: true }> {
  const tool = (await ownTools())?.find((each) => each.name === name && each.description === description);
  const context = modelContext();
  if (!tool || !context) {
    throw new ToolError(
      'TARGET_NOT_FOUND',
      'The page has just changed that tool.',
      'Call list_page_tools.',
      'not_started',
    );
  }
  // Such a form's call ends only when someone sends it.
  const waits = queryAllDeep('form[toolname]:not([toolautosubmit])').some(
    (form) => attribute(form, 'toolname') === name,
  );
  const filledIn = new Promise<{ filledIn: true }>((resolve) => {
    if (waits) context.addEventListener('toolactivated', () => resolve({ filledIn: true }), { once: true, signal });
  });
  const ended = context.executeTool(tool, input, { signal }).then(
    (result) => ({ result }),
    (error: unknown) => ({ failure: messageOf(error) }),
  );
  return Promise.race([ended, filledIn]);
}
