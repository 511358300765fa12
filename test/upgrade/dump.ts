/** The dump of what the release stored: a line of Extended JSON for each item, as `[part, item]`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BSON } from 'mongodb';
import { RELEASE } from './release.ts';

const FILE = join(import.meta.dirname, `${RELEASE}.jsonl`);
const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?=(\.\d+)?Z)/g;

/** Takes a list of items for each part. The release's folder, which stack traces name, is written as in an image. */
export function writeDump(parts, folder) {
  const lines = Object.entries({ madeAt: [Date.now()], ...parts }).flatMap(([part, items]) =>
    items.map((item) => `${BSON.EJSON.stringify([part, item])}\n`),
  );
  writeFileSync(FILE, lines.join('').replaceAll(folder, '/app'));
}

/** Every time in it is moved on as if it had been made just now, so nothing has expired and no deadline has passed. */
export function readDump() {
  const text = readFileSync(FILE, 'utf8').trim();
  const [, madeAt] = JSON.parse(text.split('\n')[0]);
  const ageMs = Math.floor((Date.now() - madeAt) / 1000) * 1000;
  const moved = text.replaceAll(TIME, (time) => new Date(Date.parse(`${time}Z`) + ageMs).toISOString().slice(0, 19));
  const parts = {};
  for (const [part, item] of moved.split('\n').map((line) => BSON.EJSON.parse(line))) (parts[part] ??= []).push(item);
  return parts;
}
