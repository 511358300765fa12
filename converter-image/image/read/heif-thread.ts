/** Decodes one HEIC. libheif holds its thread for seconds and never gives memory back, so it gets a thread to itself. */
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { saveDecoded } from './decoded.ts';
import { openPrimary } from './libheif.ts';

if (!parentPort) throw new TypeError('This module runs as a worker thread');

const [input] = (await once(parentPort, 'message')) as [string];
const { width, height, images, decode } = openPrimary(await readFile(input));
parentPort.postMessage({ width, height, images });

const [output] = (await once(parentPort, 'message')) as [string];
await saveDecoded(output, decode());
parentPort.postMessage('saved');
