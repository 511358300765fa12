/** An animated AVIF, which sharp does not open. Its frames are one video track, and their alpha is a second. */
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { admit } from '../limits.ts';
import { rgbaPicture, type Size, type Source } from '../picture.ts';
import { holdsAnimation } from '../settings.ts';
import { runFfmpeg } from './ffmpeg.ts';

const MOV = ['-f', 'mov'];

interface Track extends Size {
  index: number;
  delays: number[];
}

interface Probed {
  streams?: (Size & { index: number; nb_frames?: string })[];
  packets?: { stream_index: number; duration_time?: string }[];
}

export async function read(task: Task): Promise<Source> {
  const [colour, alpha] = await longestTracks(task);
  if (!colour) throw damaged(task);
  const { width, height, delays } = colour;
  admit(task, width * height * delays.length);
  if (delays.length > 1) task.describeInput({ frames: delays.length });
  const frames = (count = delays.length): AsyncGenerator<Buffer> => decode(task, colour, alpha, count);
  if (delays.length > 1 && holdsAnimation(task.target)) return { width, height, delays, loop: 0, frames };
  const [first] = await Array.fromAsync(frames(1));
  if (!first) throw damaged(task);
  return { pages: [rgbaPicture(first, colour)] };
}

async function longestTracks(task: Task): Promise<Track[]> {
  const entries = 'stream=index,width,height,nb_frames:packet=stream_index,duration_time';
  const input = { format: ['-nofind_stream_info', ...MOV], path: task.input };
  const json = await runFfmpeg(task, 'ffprobe', input, ['-show_entries', entries, '-of', 'json']);
  const { streams = [], packets = [] } = JSON.parse(json) as Probed;
  const tracks = streams
    .filter(({ width }) => width > 0)
    .map((stream) => {
      const own = packets.filter((packet) => packet.stream_index === stream.index);
      if (own.length < Number(stream.nb_frames ?? 1)) throw damaged(task);
      return { ...stream, delays: own.map((packet) => 1000 * Number(packet.duration_time ?? 0.1)) };
    });
  const most = Math.max(...tracks.map(({ delays }) => delays.length));
  return tracks.filter(({ delays }) => delays.length === most);
}

async function* decode(task: Task, colour: Track, alpha: Track | undefined, count: number): AsyncGenerator<Buffer> {
  const path = join(task.directory, 'frames.rgba');
  const scaled = `[0:${colour.index}]scale=${colour.width}:${colour.height},format=rgba`;
  const graph = alpha ? `${scaled}[colour];[colour][0:${alpha.index}]alphamerge` : scaled;
  const raw = ['-fps_mode', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgba', `file:${path}`];
  const input = { format: ['-noautorotate', ...MOV], path: task.input };
  await runFfmpeg(task, 'ffmpeg', input, ['-filter_complex', graph, '-frames:v', `${count}`, ...raw]);
  await using file = await open(path);
  const frame = Buffer.alloc(colour.width * colour.height * 4);
  for (let left = count; left > 0; left--) {
    if ((await file.read(frame)).bytesRead < frame.length) throw damaged(task);
    yield frame;
  }
}
