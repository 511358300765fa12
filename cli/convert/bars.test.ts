import stringWidth from 'string-width';
import t from 'tap';
import { drawBars } from './bars.ts';

const names = ['a.png', `${'写真'.repeat(60)}.heic`, '\u001b]0;title\u0007\u009b2J\u202e\n.png'];
const active = [...names, ...names, ...names].map((name) => [name, { step: 'upload', bytes: 1, totalBytes: 4 }]);
const scene = { active, done: 5, total: 10, waitSeconds: 30 };

t.test('the bars fit any terminal, and hold no control character of a name', (t) => {
  for (const columns of [12, 31, 49, 80, 300]) {
    const lines = drawBars(scene, columns, 10);
    t.ok(lines.length < 10 && lines.every((line) => stringWidth(line) < columns), `at ${columns} columns`);
    t.notMatch(lines.join(''), /[\p{Cc}\p{Bidi_Control}]/u);
  }
  t.match(drawBars(scene, 81, 24)[0], /^a\.png +uploading +█{5}░{15} +25%$/);
  t.end();
});

t.test('each step of a pipeline has a bar, and finished ones make room on a low terminal', async (t) => {
  const statuses = [...Array(10).fill('completed'), 'processing', 'waiting'];
  const active = statuses.map((status, index) => [`step-${index}`, { step: 'pipeline', status, share: 0.5 }]);
  const draw = (rows) => drawBars({ active, done: 0, total: 1, waitSeconds: 0 }, 80, rows);
  t.equal(draw(24).length, 12);
  t.match(draw(8), [/^step-10 +processing +█+░+ +50%$/, /^step-11 +waiting/]);
});
