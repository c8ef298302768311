import { PROTOCOL_VERSION } from '../../../../protocol/constants.ts';
import type {
  BrowsersControlParams,
  BrowsersControlResult,
  BrowsersResult,
} from '../../../../protocol/generated/types.ts';
import { WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { checkVersion } from '../../../../protocol/wire/version.ts';
import { VERSION } from '../state/version.ts';
import type { Agents } from './agents.ts';
import type { AuditLog } from './audit-log.ts';
import type { ChatRelay } from './chat-relay.ts';
import { Instance } from './instance.ts';
import type { Instances } from './instances.ts';
import { ANSWER_MS } from './limits.ts';
import type { Notices } from './notices.ts';
import { OutputFiles } from './output-files.ts';

export interface BrowserServices {
  home: string;
  endpoint: string;
  instances: Instances;
  agents: Agents;
  audit: AuditLog;
  notices: Notices;
  chat: ChatRelay;
  stop(): void;
}

/** Answers what an extension asks of its host. */
export function serveBrowser(peer: Peer, services: BrowserServices): void {
  const { home, endpoint, instances, agents, audit, notices } = services;
  let greeted = false;
  let instance: Instance | undefined;
  const self = (): Instance => {
    if (instance) return instance;
    throw new WireError(WireCode.helloFirst, 'session/hello must succeed first.');
  };

  // The version comes first: another version's hello may have another shape.
  peer.handle({ ...methods.hello, isParams: isRecord }, async (hello) => {
    if (typeof hello.protocolVersion === 'number') checkVersion(hello.protocolVersion, PROTOCOL_VERSION);
    if (!methods.hello.isParams(hello)) throw new WireError(WireCode.invalidParams, 'The hello is not valid.');
    if (greeted) throw new WireError(WireCode.invalidRequest, 'This connection has said hello already.');
    greeted = true;
    try {
      await agents.refresh();
      const joining = new Instance(peer, hello, home);
      await instances.add(joining);
      instance = joining;
    } finally {
      greeted = instance !== undefined;
    }
    return {
      protocolVersion: PROTOCOL_VERSION,
      version: VERSION,
      endpoint,
      capabilities: ['control', 'files', 'restart', 'chat'],
      label: instance.label,
      notices: notices.list(),
      ...agents.describe(),
    };
  });
  peer.handle(methods.label, ({ label }) => {
    instances.rename(self(), label);
    return { label: self().label };
  });
  peer.handle(methods.stop, () => {
    instances.forgetStart(self().id);
    return {};
  });
  peer.handle(methods.restart, () => {
    self();
    setImmediate(services.stop);
    return {};
  });
  peer.listen(methods.audit, (event) => instance && audit.append(instance.label, event));
  peer.handle(methods.statFile, ({ callId, path }) => self().filesOf(callId).stat(path));
  peer.handle(methods.readFile, async ({ callId, path, offset, length }) => ({
    data: await self().filesOf(callId).read(path, offset, length),
  }));
  const output = new OutputFiles(home);
  void peer.closed.then(() => output.discardUnfinished());
  peer.handle(methods.writeFile, async (part) => {
    self();
    return { path: await output.write(part) };
  });
  peer.handle(methods.chatRequest, (call) => services.chat.request(peer, { instanceId: self().id }, call));
  peer.handle(methods.listBrowsers, () => listOthers(instances, self()));
  peer.handle(methods.controlBrowsers, (params) => controlOthers(instances, self(), params));
}

async function listOthers(instances: Instances, asker: Instance): Promise<BrowsersResult> {
  const others = instances.all().filter((other) => other !== asker);
  const browsers = others.map(async ({ id, label, peer, unresponsive }) => ({
    instanceId: id,
    label,
    shares: unresponsive ? undefined : await peer.request(methods.summarize, {}, ANSWER_MS).catch(() => undefined),
  }));
  return { browsers: await Promise.all(browsers) };
}

async function controlOthers(
  instances: Instances,
  asker: Instance,
  { control, instanceId }: BrowsersControlParams,
): Promise<BrowsersControlResult> {
  if (control.action === 'stop' && !instanceId) instances.forgetStart();
  instances.keepForAbsent(control, instanceId);
  const targets = instances.all().filter(({ id }) => (instanceId ? id === instanceId : id !== asker.id));
  if (instanceId && targets.length === 0) return { unanswered: [instanceId] };
  const failures = targets.map(({ peer, label }) =>
    peer.request(methods.control, control, ANSWER_MS).then(
      () => [],
      () => [label],
    ),
  );
  return { unanswered: (await Promise.all(failures)).flat() };
}
