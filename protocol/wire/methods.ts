import * as valid from '../generated/validators.js';
import type { Guard, NotificationMethod, RequestMethod } from './peer.ts';

const notification = <Params>(name: string, isParams: Guard<Params>): NotificationMethod<Params> => ({
  name,
  isParams,
});

const request = <Params, Result>(
  name: string,
  isParams: Guard<Params>,
  isResult: Guard<Result>,
): RequestMethod<Params, Result> => ({ name, isParams, isResult });

/** Every method on the native-messaging leg but wire/chunk, which the peer handles. messages.json describes them. */
export const methods = {
  hello: request('session/hello', valid.isHelloParams, valid.isHelloResult),
  agents: notification('session/agents', valid.isAgentsParams),
  label: request('session/label', valid.isLabel, valid.isLabel),
  ping: request('session/ping', valid.isEmpty, valid.isEmpty),
  stop: request('session/stop', valid.isEmpty, valid.isEmpty),
  call: request('tool/call', valid.isCallParams, valid.isCallResult),
  cancel: notification('tool/cancel', valid.isCancelParams),
  progress: notification('tool/progress', valid.isProgressParams),
  visibleTabs: request('tabs/visible', valid.isVisibleTabsParams, valid.isVisibleTabsResult),
  audit: notification('audit/append', valid.isAuditEvent),
  statFile: request('file/stat', valid.isFileStatParams, valid.isFileStatResult),
  readFile: request('file/read', valid.isFileReadParams, valid.isFileReadResult),
  writeFile: request('file/write', valid.isFileWriteParams, valid.isFileWriteResult),
  listBrowsers: request('browsers/list', valid.isEmpty, valid.isBrowsersResult),
  controlBrowsers: request('browsers/control', valid.isBrowsersControlParams, valid.isBrowsersControlResult),
  summarize: request('control/summarize', valid.isEmpty, valid.isSharesSummary),
  control: request('control/apply', valid.isControl, valid.isEmpty),
  restart: request('host/restart', valid.isEmpty, valid.isEmpty),
  chatRequest: request('chat/request', valid.isChatCall, valid.isChatReply),
  chatAsk: request('chat/ask', valid.isChatCall, valid.isChatReply),
  chatNotice: notification('chat/notice', valid.isChatCall),
};
