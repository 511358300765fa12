import t from 'tap';
import { workOf } from './work.ts';

const assignment = (more) => ({ input: { mime: 'image/png' }, target: 'pdf', preset: 'web', options: {}, ...more });
const resolved = { className: 'image', source: 'png', targetMime: 'application/pdf', params: { quality: 7 } };

t.test('the resolved parameters hold, and the passwords join them', async (t) => {
  const { params } = workOf(assignment({ resolved, options: { quality: '50', password: 1234 } }), 'image');
  t.strictSame(params, { quality: 7, password: '1234' });
});

t.test("an older gateway's assignment is planned by the worker", async (t) => {
  const work = workOf(assignment({ options: { width: '50' } }), 'image');
  t.hasStrict(work, { source: 'png', target: 'pdf', params: { quality: 82, width: 50 } });
});

t.test('work of another class is never run with its parameters', async (t) => {
  const misplaced = { resolved: { ...resolved, className: 'ocr', params: { ocr: true } }, preset: 'ocr' };
  t.throws(() => workOf(assignment(misplaced), 'image'), { code: 'unknown_preset' });
  t.throws(() => workOf(assignment({ resolved }), 'document'), /belongs to the class image/);
});
