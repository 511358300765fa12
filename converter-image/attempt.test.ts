import { copyFile } from 'node:fs/promises';
import t from 'tap';
import { scratch } from '../test/support/engine.ts';
import { attempt } from '../test/support/lone-attempt.ts';

const copier = { convert: ({ input, output }) => copyFile(input, output) };
const job = { bytes: Buffer.from('Some words.'), source: 'txt', target: 'txt' };

t.test(
  'an output that the store finds too large is limit_exceeded, and any other refusal earns another attempt',
  async (t) => {
    const refusedWith = async (...refusal) => attempt(copier, await scratch(t), { ...job, refusal });
    const tooLarge = { outcome: 'failed', code: 'limit_exceeded' };
    t.has(await refusedWith(400, '<Error><Code>EntityTooLarge</Code></Error>'), tooLarge);
    t.has(await refusedWith(413, '<h1>Request Entity Too Large</h1>'), tooLarge);
    t.has(await refusedWith(400, '<Error><Code>RequestTimeout</Code></Error>'), { outcome: 'interrupted' });
    t.has(await refusedWith(200, ''), { outcome: 'completed', stored: job.bytes });
  },
);
