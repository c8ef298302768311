import { messageOf, WireError } from '../../../../protocol/wire/errors.ts';
import { FrameReader } from '../../../../protocol/wire/frames.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { MAX_FRAME_TO_HOST } from '../../../../protocol/wire/limits.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { browsersFile, notStarted } from '../state/browsers.ts';
import { stateHome } from '../state/home.ts';
import { ensureHub } from '../state/hub-client.ts';
import { Problem } from '../state/problem.ts';
import { dial } from '../state/socket.ts';

const { stdin, stdout } = process;

/**
 * The process that the browser launches. It finds or starts the hub and then copies bytes both ways. It ends with
 * either side; the extension then launches a new one, so that reconnecting is written once.
 */
async function relay(): Promise<void> {
  const home = stateHome();
  const first = await peekMessage();
  const autoJoin = isRecord(first) && isRecord(first.params) && first.params.autoJoin === true;
  if (autoJoin && !browsersFile(home).read()?.started.length) throw notStarted();
  const hub = await ensureHub({ home });
  const socket = await dial(home);
  hub.close();
  if (!socket) process.exit(1);
  // Waits for the hub's last frames to reach the browser.
  socket.on('close', () => stdout.write('', () => process.exit(0)));
  stdin.pipe(socket).pipe(stdout);
}

/** Reads the first message and puts its bytes back. */
function peekMessage(): Promise<unknown> {
  const reader = new FrameReader(MAX_FRAME_TO_HOST);
  const seen: Buffer[] = [];
  return new Promise((resolve) => {
    stdin.on('data', function collect(piece: Buffer): void {
      seen.push(piece);
      try {
        for (const message of reader.read(piece)) {
          stdin.off('data', collect).pause().unshift(Buffer.concat(seen));
          resolve(message);
          return;
        }
      } catch (error) {
        console.error(`Tabduct's host is for a browser to launch, and got no valid frame: ${messageOf(error)}`);
        process.exit(1);
      }
    });
  });
}

/** Answers the hello with the reason, which the popup shows. The extension then closes the port. */
function refuse(error: unknown): void {
  const reason =
    error instanceof WireError ? error : new Problem(`The host failed: ${messageOf(error)}`, 'Run `tabduct doctor`.');
  const hello = { name: 'session/hello', isParams: isRecord, isResult: isRecord };
  streamPeer(stdin, stdout, 'host').handle(hello, () => Promise.reject(reason));
  stdin.resume();
}

stdout.on('error', () => process.exit(0));
relay().catch(refuse);
