/** Drives `decide` and `apply` through random orders of everything that can happen to one conversion. */
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import t from 'tap';
import { apply, MAX_ATTEMPTS } from '../../core/records/lifecycle.ts';
import { STATUSES } from '../../core/records/types.ts';
import { aBinding, aClass, aRecord, aResource, at, T0 } from '../../test/support/builders.ts';
import { decide } from './decide.ts';

const RULES = { queueDeadlineSeconds: 3600, heartbeatTimeoutSeconds: 90, retryBackoffSeconds: 5 };
const RUNNING = { state: 'running', since: T0, isStale: false };
const ENDED = { state: 'ended', reason: 'It died.', isStale: false };

class Model {
  seconds = 0;
  record = aRecord({ hasPassword: true, sealed: { keyId: 'k', value: 'v' } });
  history = [this.record];
  resource = aResource();
  namespaceUid = 'first';
  jobs = new Map();
  /** Steps that a leader decided before it froze. */
  frozen = [];

  write(event, known = this.record) {
    const next = apply(known, event, at(this.seconds));
    if (known.rev !== this.record.rev || next === known) return;
    this.record = next;
    this.history.push(next);
  }

  decide() {
    const { record, resource, namespaceUid } = this;
    const job = record.job && (this.jobs.get(record.job.name) ?? ENDED);
    return decide(
      { record, resource, namespaceUid, job, converterClass: aClass(), listeningSince: T0 },
      RULES,
      at(this.seconds),
    );
  }

  perform(step) {
    if (step?.action === 'record') this.write(step.event, step.record);
    if (step?.action === 'stop-job') this.jobs.delete(step.record.job.name);
    if (step?.action === 'write-resource')
      this.resource ??= aResource({ metadata: { uid: `uid-${this.history.length}` } });
  }

  admit() {
    if (!this.resource) return;
    const name = `job-${this.history.length}`;
    const resource = { name: 'cnv-1', uid: this.resource.metadata.uid, namespaceUid: this.namespaceUid };
    this.jobs.set(name, RUNNING);
    this.write({ type: 'bind', job: aBinding({ name }), resource });
  }

  take() {
    this.write({
      type: 'take',
      jobName: this.record.job?.name ?? 'none',
      pod: { name: 'pod', uid: 'pod' },
      outputFileId: 'fil-2',
    });
  }

  /** A message of the current attempt's worker, or of one that is back from the dead. */
  say(event, age) {
    this.write({ attempt: this.record.attempts.length - age, log: '', ...event });
  }
}

const age = fc.constantFrom(0, 0, 0, 1);
const move = (weight, arbitrary, play) => ({
  weight,
  arbitrary: arbitrary.map((value) => (model) => play(model, value)),
});
const plain = (weight, play) => move(weight, fc.constant(0), play);
const moves = fc.oneof(
  plain(20, (model) => model.perform(model.decide())),
  plain(4, (model) => model.frozen.push(model.decide())),
  plain(4, (model) => model.perform(model.frozen.shift())),
  plain(20, (model) => model.admit()),
  plain(20, (model) => model.take()),
  move(16, fc.constantFrom(1, 10, 30, 100), (model, seconds) => (model.seconds += seconds)),
  move(10, fc.tuple(age, fc.constantFrom('scanning', 'processing'), fc.nat(99)), (model, [old, status, percent]) =>
    model.say({ type: 'progress', status, percent, heartbeatSeconds: 15 }, old),
  ),
  move(3, age, (model, old) =>
    model.say({ type: 'complete', output: { attempt: model.record.attempts.length - old } }, old),
  ),
  move(1, age, (model, old) => model.say({ type: 'fail', code: 'invalid_input', message: 'Damaged.' }, old)),
  move(6, age, (model, old) => model.say({ type: 'lose', reason: 'Interrupted.', backoffSeconds: 5 }, old)),
  plain(6, (model) => model.jobs.clear()),
  plain(1, (model) => model.write({ type: 'cancel' })),
  plain(1, (model) => model.write({ type: 'abandon', code: 'input_deleted', message: 'Deleted.' })),
  plain(1, (model) => (model.resource = undefined)),
  plain(1, (model) =>
    Object.assign(model, { resource: undefined, namespaceUid: `at-${model.history.length}`, jobs: new Map() }),
  ),
);

/** With nobody but the controller left, and only the wake-ups that it asks for. */
function runOut(model) {
  for (let steps = 0; model.record.active; steps += 1) {
    assert.ok(steps < 50, 'the controller goes round in circles');
    const step = model.decide();
    model.perform(step);
    if (step.action !== 'rest') continue;
    assert.ok(step.until, 'nothing would wake the controller');
    model.seconds = (step.until - T0) / 1000;
  }
}

function checkHistory(history) {
  assert.equal(history.filter((record) => !record.active).length, 1, 'there is one terminal state');
  const last = history.at(-1);
  assert.ok(STATUSES.indexOf(last.status) > 2 && last.finishedAt && !last.sealed);
  assert.ok(last.attempts.length <= MAX_ATTEMPTS && last.attempts.every((attempt) => attempt.outcome));
  assert.equal(last.output?.attempt, last.status === 'completed' ? last.attempts.length : undefined);
  assert.equal(last.error !== undefined, last.status === 'failed');
  for (const [index, after] of history.slice(1).entries()) {
    const before = history[index];
    if (after.attempts.at(-1)?.outcome === 'lost' && after.attempts.length === before.attempts.length) continue;
    assert.ok(STATUSES.indexOf(after.status) >= STATUSES.indexOf(before.status), 'the status went back');
    assert.ok(after.progress >= before.progress, 'the progress went back');
  }
}

t.test('whatever happens in whatever order, there is one terminal status, and it never changes', async (t) => {
  const endings = new Set();
  const sequences = fc.array(moves, { maxLength: 120, size: 'max' });
  const property = fc.property(sequences, sequences, (before, after) => {
    const model = new Model();
    for (const play of before) play(model);
    runOut(model);
    for (const play of after) play(model);
    checkHistory(model.history);
    const { status, error, attempts } = model.record;
    endings.add(
      error?.code === 'converter_unavailable' && attempts.length === MAX_ATTEMPTS
        ? 'three lost'
        : (error?.code ?? status),
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 1500 });
  const expected = ['completed', 'cancelled', 'invalid_input', 'input_deleted', 'converter_unavailable', 'three lost'];
  t.same(
    expected.filter((ending) => !endings.has(ending)),
    [],
    'the runs reached every ending',
  );
});
