import t from 'tap';
import { FILE_COUNT } from '../core/worker-protocol.ts';
import { countFiles } from './inputs.ts';

t.test('a worker converts nothing unless it was given every file', async (t) => {
  const options = { [FILE_COUNT]: 3 };
  t.doesNotThrow(() => countFiles({ options, moreInputs: [{}, {}] }));
  t.doesNotThrow(() => countFiles({ options, assets: [{}, {}] }));
  t.throws(() => countFiles({ options }), /given 1 of its 3 files/);
});
