import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isOwnTool } from './steps.ts';

const own = (call, server = 'tabduct') => isOwnTool({ toolCallId: 'a', ...call }, server);
const codex = { kind: 'execute', _meta: { is_mcp_tool_call: true } };

test("only a call to one of Tabduct's tools passes unasked, however an agent spells it", () => {
  for (const title of ['mcp__tabduct__click', 'tabduct_click', 'click (tabduct MCP Server)'])
    assert.ok(own({ title }), title);
  assert.ok(own({ title: 'tabduct_chat: click', ...codex }, 'tabduct_chat'));
  for (const call of [
    { title: 'tabduct_click', kind: 'execute' },
    { title: 'tabduct_click', name: 'Bash' },
    { title: 'tabduct_click; rm -r x' },
    { title: 'tabduct_constructor' },
    { title: 'mcp__other__click' },
    { title: 'other: click', ...codex },
  ]) {
    assert.equal(own(call), false, JSON.stringify(call));
  }
});
