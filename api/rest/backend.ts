/** Routes and validates by openapi.yaml. */
import { type Context, type Document, OpenAPIBackend } from 'openapi-backend';
import type { Scope } from '../../core/records/types.ts';
import type { operations } from '../openapi.generated.ts';
import type { Services } from '../services.ts';
import { cancelConversion, getConversion, getOutput } from './conversions.ts';
import { createBulk, createConversion } from './create.ts';
import { ApiError, quote } from './errors.ts';
import { deleteFile, presignUpload } from './files.ts';
import { finalizeFile } from './finalize.ts';
import { listFormats } from './formats.ts';
import { Idempotency } from './idempotency.ts';
import type { Call, Reply } from './operation.ts';
import type { Rates } from './rates.ts';
import { ConversionReader } from './reader.ts';
import { Turns } from './turns.ts';
import { invalidRequest } from './validation.ts';

/** What is known of a call before it is routed. `operation` is filled in for the metrics. */
export type Arrival = Pick<Call, 'caller' | 'requestId' | 'onClose'> & { labels: { operation: string } };

/** The schema has vouched for the body, so each handler may name its own type for it. */
type Handler = (call: Call<never>) => Reply<unknown> | Promise<Reply<unknown>>;

export async function createBackend(services: Services, rates: Rates, definition: Document): Promise<OpenAPIBackend> {
  const rest = { ...services, rates, idempotency: new Idempotency(services), reader: new ConversionReader(services) };
  const finalizing = new Turns();
  const handlers: Record<keyof operations, Handler> = {
    listFormats,
    presignUpload: (call) => presignUpload(rest, call),
    finalizeFile: (call) => finalizing.take(`${call.caller.account._id}:${call.id}`, () => finalizeFile(rest, call)),
    deleteFile: (call) => deleteFile(rest, call),
    createConversion: (call) => createConversion(rest, call),
    createBulk: (call) => createBulk(rest, call),
    getConversion: (call) => getConversion(rest, call),
    getOutput: (call) => getOutput(rest, call),
    cancelConversion: (call) => cancelConversion(rest, call),
  };

  const backend = new OpenAPIBackend({ definition, apiRoot: '/v1', strict: true, ajvOpts: { validateFormats: false } });
  for (const [name, handler] of Object.entries(handlers)) {
    backend.register(name, (context: Context, arrival: Arrival) => handler(toCall(context, arrival)));
  }
  // The key is checked before routing: a throw in here would turn a database outage into a 401.
  backend.registerSecurityHandler('bearer', (context: Context, { caller, labels }: Arrival) => {
    labels.operation = context.operation.operationId ?? labels.operation;
    const scope = scopeOf(context);
    return !scope || caller.key.scopes.includes(scope);
  });
  backend.register({
    unauthorizedHandler: (context: Context) => {
      throw new ApiError('forbidden', `This call needs a key with the scope ${scopeOf(context)}.`);
    },
    validationFail: (context: Context) => {
      throw invalidRequest(context);
    },
    notFound: ({ request }: Context) => {
      throw new ApiError('not_found', `There is no route ${quote(request.path)}. /openapi.json lists the routes.`);
    },
    methodNotAllowed: ({ request }: Context) => {
      const allowed = allowedMethods(backend, request.path).join(', ');
      throw new ApiError('method_not_allowed', `This route takes ${allowed}.`, { headers: { Allow: allowed } });
    },
  });
  await backend.init();
  return backend;
}

function toCall({ request }: Context, arrival: Arrival): Call<never> {
  return {
    ...arrival,
    id: String(request.params.id ?? ''),
    body: request.body as never,
    waitSeconds: Number(request.query.wait ?? 0),
    idempotencyKey: request.headers['idempotency-key']?.toString(),
  };
}

function scopeOf({ operation }: Context): Scope | undefined {
  return (operation as { 'x-scope'?: Scope })['x-scope'];
}

function allowedMethods(backend: OpenAPIBackend, path: string): string[] {
  const methods = ['GET', 'POST', 'DELETE'];
  return methods.filter((method) => backend.matchOperation({ method, path, headers: {} }));
}
