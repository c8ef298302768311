import { execFileSync } from 'node:child_process';

const run = (program, args, input) => execFileSync(program, ['-v', 'error', ...args], { input, maxBuffer: 2 ** 29 });

/** What ffprobe says of a file's one stream, and the times of its key frames. */
export function probe(path) {
  const { streams, format, packets } = JSON.parse(
    run('ffprobe', ['-show_streams', '-show_format', '-show_entries', 'packet=pts_time,flags', '-of', 'json', path]),
  );
  const keyFrames = packets.filter(({ flags }) => flags.includes('K')).map(({ pts_time }) => Number(pts_time));
  return { ...streams[0], streams: streams.length, seconds: Number(format.duration), keyFrames };
}

/** Seeks as a player does, and returns the way to read that frame's pixels. */
export function frameAt(path, seconds) {
  const { width } = probe(path);
  const pixels = run('ffmpeg', [
    '-ss',
    `${seconds}`,
    '-i',
    path,
    '-frames:v',
    '1',
    '-f',
    'rawvideo',
    '-pix_fmt',
    'rgb24',
    '-',
  ]);
  return ({ x, y }) => [...pixels.subarray(3 * (Math.round(y) * width + Math.round(x))).subarray(0, 3)];
}

/** The colour at one point in every frame. */
export function coloursAt(path, { x, y }) {
  const crop = `crop=2:2:${Math.round(x)}:${Math.round(y)}`;
  const pixels = run('ffmpeg', ['-i', path, '-vf', crop, '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-']);
  return Array.from({ length: pixels.length / 12 }, (_, frame) => [...pixels.subarray(frame * 12, frame * 12 + 3)]);
}

/** The first frame, in the form of an image in a tool's result. */
export function firstPicture(bytes) {
  return {
    data: run('ffmpeg', ['-i', '-', '-frames:v', '1', '-c:v', 'png', '-f', 'image2pipe', '-'], bytes).toString(
      'base64',
    ),
  };
}

export const isNear = (colour, wanted) => wanted.every((value, at) => Math.abs(value - colour[at]) < 40);
