import { type Api, keyed, route } from './api.ts';
import { RemoldError } from './errors.ts';
import { poll, polling } from './polling.ts';
import type * as T from './types.ts';

const version = 'v2';

/** Conversions whose outputs are the inputs of later ones. */
export class Pipelines {
  readonly #api: Api;

  constructor(api: Api) {
    this.#api = api;
  }

  create(body: T.PipelineRequest, options: T.CreateOptions = {}): Promise<T.Pipeline> {
    return this.#api.call('POST', '/pipelines', { ...keyed(options), version, body });
  }

  get(id: string, options: T.PollOptions = {}): Promise<T.Pipeline> {
    return this.#api.call('GET', route`/pipelines/${id}`, { ...polling(options), version });
  }

  /** Newest first. */
  list(options: T.ListOptions = {}): AsyncIterable<T.Pipeline> {
    return this.#api.list('/pipelines', options);
  }

  /** Gives the completed pipeline. Else it throws the error of the first step that failed, or `cancelled`. */
  async waitFor(id: string, options: T.PipelineWaitOptions = {}): Promise<T.Pipeline> {
    const pipeline = await poll(
      (call) => this.get(id, call),
      ({ status }) => status !== 'processing',
      options,
    );
    if (pipeline.status !== 'completed') throw failureOf(pipeline);
    return pipeline;
  }

  cancel(id: string, options: T.CallOptions = {}): Promise<T.Pipeline> {
    return this.#api.call('POST', route`/pipelines/${id}/cancel`, { ...options, version });
  }
}

/** Why a pipeline, or these steps of it, did not complete. */
export function failureOf(pipeline: T.Pipeline, steps = pipeline.steps): RemoldError {
  const { name: step, conversion } = steps.find(({ status }) => status === 'failed') ?? {};
  if (!conversion?.error_code) return new RemoldError('cancelled', 'The pipeline was cancelled.', { pipeline });
  const message = `Step ${JSON.stringify(step)}: ${conversion.error_message}`;
  return new RemoldError(conversion.error_code, message, { pipeline, conversion, details: { step } });
}
