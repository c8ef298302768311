import type { Readable, Writable } from 'node:stream';
import { messageOf } from './errors.ts';
import { encodeFrame, FrameReader } from './frames.ts';
import { MAX_FRAME_TO_EXTENSION, MAX_FRAME_TO_HOST } from './limits.ts';
import { Peer } from './peer.ts';

/** A peer on Node streams. The side that it plays decides the frame limits. */
export function streamPeer(input: Readable, output: Writable, side: 'host' | 'extension'): Peer {
  const reader = new FrameReader(side === 'host' ? MAX_FRAME_TO_HOST : MAX_FRAME_TO_EXTENSION);
  const peer = new Peer({
    maxFrameBytes: side === 'host' ? MAX_FRAME_TO_EXTENSION : MAX_FRAME_TO_HOST,
    send: (message) => output.write(encodeFrame(JSON.stringify(message))),
    close: () => output.end(() => input.destroy()),
  });
  input.on('data', (piece: Buffer) => {
    try {
      if (peer.isOpen) for (const message of reader.read(piece)) peer.receive(message);
    } catch (error) {
      peer.close(messageOf(error));
    }
  });
  const close = (): void => peer.close();
  input.on('end', close).on('close', close).on('error', close);
  output.on('error', close);
  return peer;
}
