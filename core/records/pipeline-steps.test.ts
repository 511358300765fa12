import t from 'tap';
import { aRecord, at, T0 } from '../../test/support/builders.ts';
import { advance, newPipeline } from './pipeline-steps.ts';

const factsOf = (fileId, size = 0) => ({ ...aRecord().input, fileId, size });
const draftOf = (name, fields) => aRecord({ _id: name, step: { pipelineId: 'pip-1', name }, ...fields });

/** The pipeline once its first step has made an output of this size, which the second reads twice. */
function afterOutputOf(size) {
  const drafts = [
    draftOf('make'),
    draftOf('join', { input: factsOf('make'), moreInputs: [factsOf('make')], moreBytes: 0 }),
    draftOf('lock', { input: factsOf('join'), sealed: { keyId: '1', value: 'secret' } }),
  ];
  const { pipeline, started } = newPipeline({ _id: 'pip-1' }, drafts, T0);
  const made = { ...started[0], status: 'completed', active: false, output: factsOf('fil-2', size) };
  return advance(pipeline, [made], new Set(), at(5));
}

t.test('a step is queued when it starts, and counts the real sizes of its inputs', async (t) => {
  const { pipeline, started } = afterOutputOf(7);
  t.has(started, [{ status: 'queued', queuedAt: at(5), input: { fileId: 'fil-2', size: 7 }, moreBytes: 7 }]);
  t.has(pipeline, { status: 'processing', waiting: 1, holds: ['join'] });
});

t.test("outputs that pass the tier's size together fail their step, and the secrets behind it go", async (t) => {
  const { pipeline, started } = afterOutputOf(300e6);
  t.match(started, [{ status: 'failed', error: { code: 'limit_exceeded', message: /600000000 bytes together/ } }]);
  t.has(pipeline, { status: 'failed', waiting: 0 });
  t.notMatch(JSON.stringify(pipeline), 'secret');
});
