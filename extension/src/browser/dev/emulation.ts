import type { Protocol } from 'devtools-protocol';
import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { DebugSession, Method, Params } from '../debugger/session.ts';
import { emulatePosition } from './position.ts';

export type Emulation = Omit<ToolArguments['emulate'], 'tabId' | 'quiet' | 'reset'>;
type Metrics = Protocol.Emulation.SetDeviceMetricsOverrideRequest;

const PHONE = { width: 390, height: 844 };
/** Milliseconds added to each request, and kilobits a second. */
const NETWORKS = {
  '3g': { latency: 2000, down: 400, up: 400 },
  'slow-4g': { latency: 560, down: 1440, up: 675 },
  '4g': { latency: 165, down: 8100, up: 1350 },
  offline: undefined,
  normal: undefined,
};

const metricsOf = new WeakMap<DebugSession, Metrics | undefined>();

/** For a capture that overrides the viewport for a moment, and has to put this back. */
export const emulatedMetrics = (session: DebugSession): Metrics | undefined => metricsOf.get(session);

function metricsFor({ width, height, pixelRatio, mobile = false }: Emulation): Metrics | undefined {
  if (!(width || height || pixelRatio || mobile)) return undefined;
  // 0 leaves a value as the window has it.
  const fallback = mobile ? PHONE : { width: 0, height: 0 };
  return {
    width: width ?? fallback.width,
    height: height ?? fallback.height,
    deviceScaleFactor: pixelRatio ?? 0,
    mobile,
  };
}

function identityFor({ userAgent, mobile, locale }: Emulation): Protocol.Emulation.SetUserAgentOverrideRequest {
  if (userAgent || !mobile) return { userAgent: userAgent ?? '', acceptLanguage: locale };
  const version = /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1] ?? '';
  return {
    userAgent: `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${version}.0.0.0 Mobile Safari/537.36`,
    acceptLanguage: locale,
    userAgentMetadata: { platform: 'Android', platformVersion: '10', architecture: '', model: 'K', mobile },
  };
}

/** Makes the tab, or one of its out-of-process frames, just as `emulation` says: what it leaves out is undone. */
export async function applyEmulation(session: DebugSession, emulation: Emulation, sessionId?: string): Promise<void> {
  const {
    mobile = false,
    colorScheme = '',
    locale,
    timeZone = '',
    latitude,
    longitude,
    network = 'normal',
  } = emulation;
  const send = <M extends Method>(method: M, params?: Params<M>): Promise<unknown> =>
    session.send(method, params, { sessionId });
  const speed = NETWORKS[network];
  const bytes = (kilobits?: number): number => (kilobits ? kilobits * 125 : -1);
  const commands = [
    send('Emulation.setUserAgentOverride', identityFor(emulation)),
    send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: colorScheme }] }),
    send('Emulation.setTouchEmulationEnabled', { enabled: mobile, maxTouchPoints: 5 }),
    send('Network.emulateNetworkConditions', {
      offline: network === 'offline',
      latency: speed?.latency ?? 0,
      downloadThroughput: bytes(speed?.down),
      uploadThroughput: bytes(speed?.up),
    }),
    // These two hold for a whole process, and cannot be undone while another tab in it has set them.
    send('Emulation.setLocaleOverride', { locale }).catch((error) => locale && Promise.reject(error)),
    send('Emulation.setTimezoneOverride', { timezoneId: timeZone }).catch((error) => timeZone && Promise.reject(error)),
  ];
  if (sessionId === undefined) {
    const metrics = metricsFor(emulation);
    metricsOf.set(session, metrics);
    const isPlaced = latitude !== undefined && longitude !== undefined;
    commands.push(
      metrics ? send('Emulation.setDeviceMetricsOverride', metrics) : send('Emulation.clearDeviceMetricsOverride'),
      emulatePosition(session, isPlaced ? { latitude, longitude, accuracy: 10 } : undefined),
    );
  }
  await Promise.all(commands);
}
