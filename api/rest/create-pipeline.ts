/** Checks a whole pipeline, before any of its outputs exists, and accepts it. */
import type { ClientSession } from 'mongodb';
import { outputName } from '../../core/catalog/formats.ts';
import { newId } from '../../core/ids.ts';
import { newConversion, type Order } from '../../core/records/conversions.ts';
import { lastStepOf, newPipeline, stateOf } from '../../core/records/pipeline-steps.ts';
import type { FileRecord, ReadyFile } from '../../core/records/types.ts';
import { type PipelineSnapshot, pipelineSnapshotOf } from '../../core/snapshots.ts';
import { TIERS } from '../../core/tiers.ts';
import { type Creating, toOrder } from './create.ts';
import { ApiError, invalidField, quote, toApiError, unavailable } from './errors.ts';
import type { Remember } from './idempotency.ts';
import type { Call, Reply, Schemas } from './operation.ts';

/** The document describes each file wherever a step names it, and MongoDB bounds a document's size. */
const MAX_FILES_NAMED = 2000;

type Request = Schemas['PipelineRequest'];
type StepRequest = Schemas['StepRequest'];

interface Planned {
  answer: PipelineSnapshot;
  /** The id that the conversion of its last step will have. */
  lastId: string;
  /** Charges and stores it, in one transaction with whatever `alongside` writes. */
  accept: (alongside: ReturnType<Remember>) => Promise<void>;
}

export async function createPipeline(services: Creating, call: Call<Request>): Promise<Reply<PipelineSnapshot>> {
  const body = await services.idempotency.once(call, async (remember) => {
    const ids = call.body.steps.flatMap(({ inputs, assets = {} }) => [
      ...inputs.flatMap(({ file }) => file ?? []),
      ...Object.values(assets),
    ]);
    const files = await services.database.files
      .find({ _id: { $in: ids }, accountId: call.caller.account._id })
      .toArray();
    const { answer, accept } = await planPipeline(services, call, call.body, files);
    await accept(remember(answer));
    return answer;
  });
  return { status: 202, body };
}

/** `files` are the caller's, and hold those that the steps name. */
export async function planPipeline(
  services: Creating,
  call: Call,
  request: Request,
  files: FileRecord[],
): Promise<Planned> {
  const { database, catalog, keyring, intake, rates, store, log } = services;
  checkSize(services, call, request.steps);
  // An older leader would run the first steps, and never the next.
  if (!catalog.current.abilities.includes('pipelines')) throw unavailable('A controller that runs pipelines');
  const { requestId, caller } = call;
  const heading = { _id: newId('pipeline'), accountId: caller.account._id, requestId, reference: request.reference };
  const drafts = ordersOf(services, call, request, files).map(({ name, order }) =>
    newConversion({ ...order, step: { pipelineId: heading._id, name } }, keyring),
  );
  const { pipeline, started } = newPipeline(heading, drafts, new Date());
  const state = stateOf(pipeline, started);

  async function accept(alongside: ReturnType<Remember>): Promise<void> {
    const write = async (session: ClientSession): Promise<void> => {
      await alongside?.(session);
      await database.pipelines.insertOne(pipeline, { session });
    };
    await rates.chargeConversions(caller, drafts.length, () => intake.accept(started, write, pipeline.waiting));
    log.info({ pipelineId: pipeline._id, requestId, steps: drafts.length }, 'pipeline accepted');
  }
  return { answer: await pipelineSnapshotOf(store, state), lastId: lastStepOf(state).conversionId, accept };
}

function checkSize({ settings }: Creating, { caller: { account } }: Call, steps: StepRequest[]): void {
  const ofTier = TIERS[account.tier].bulkMax + 1;
  // One that would not fit even an empty queue must not be told to try again.
  const most = Math.min(ofTier, settings.maxUnfinishedPerAccount);
  if (steps.length > most) {
    const limiter = most < ofTier ? 'this service' : `the ${account.tier} tier`;
    const message = `The pipeline has ${steps.length} steps, and ${limiter} allows ${most}.`;
    throw new ApiError('bulk_too_large', message, { details: { field: 'steps', max_items: most } });
  }
  const named = steps.reduce((sum, { inputs, assets = {} }) => sum + inputs.length + Object.keys(assets).length, 0);
  if (named > MAX_FILES_NAMED) {
    throw invalidField('steps', `name ${named} inputs and assets in all, and may name ${MAX_FILES_NAMED}`);
  }
}

function ordersOf(
  services: Creating,
  call: Call,
  { steps, reference }: Request,
  files: FileRecord[],
): { name: string; order: Order }[] {
  const outputs = new Map<string, ReadyFile>();
  return steps.map(({ name, inputs, ...wanted }, index) => {
    try {
      if (outputs.has(name)) throw invalidField('name', 'is that of an earlier step too');
      const input_file_ids = inputs.map((input, place) => idOf(input, `inputs[${place}]`, outputs));
      const order = toOrder(services, call, { reference, ...wanted, input_file_ids }, [...files, ...outputs.values()]);
      outputs.set(name, promisedBy(order));
      return { name, order };
    } catch (error) {
      throw atStep(error, name, index);
    }
  });
}

function atStep(error: unknown, step: string, index: number): unknown {
  const { code, message, details, headers } = toApiError(error);
  if (code === 'internal_error') return error;
  const field = details?.field === 'input_file_ids' ? 'inputs' : details?.field;
  return new ApiError(code, `Step ${quote(step)}: ${message}`, {
    details: { ...details, field, step, index },
    headers,
  });
}

function idOf({ file, step }: Schemas['StepInput'], field: string, outputs: Map<string, ReadyFile>): string {
  if (file !== undefined && step === undefined) return file;
  if (file !== undefined || step === undefined) throw invalidField(field, 'must have either file or step');
  const output = outputs.get(step);
  if (!output) throw invalidField(`${field}.step`, `must name an earlier step, not ${quote(step)}`);
  return output._id;
}

/** Stands for an output until it exists. Its type is all that planning needs, and the target fixes that. */
function promisedBy({ id, file, plan: { pair } }: Order): ReadyFile {
  const name = outputName(file.name, pair.target, pair.program?.formats);
  return { ...file, _id: id, name, mime: pair.targetMime, size: 0 };
}
