/** Routes and validates by a version's contract. */
import { type Context, OpenAPIBackend } from 'openapi-backend';
import type { Scope } from '../../core/records/types.ts';
import { contractPath, readContract, type Version } from '../contract.ts';
import { ApiError, quote } from './errors.ts';
import type { Call, Handlers } from './operation.ts';
import { invalidRequest } from './validation.ts';

/** What is known of a call before it is routed. `operation` is filled in for the metrics. */
export type Arrival = Pick<Call, 'version' | 'caller' | 'requestId' | 'query' | 'upload' | 'onClose'> & {
  labels: { operation: string };
};

export async function createBackend(version: Version, handlers: Handlers): Promise<OpenAPIBackend> {
  const definition = readContract(version);
  // An upload is checked as it streams, by its handler.
  for (const path of Object.values(definition.paths ?? {})) if (takesUpload(path?.post)) delete path?.post?.requestBody;
  const backend = new OpenAPIBackend({
    definition,
    apiRoot: `/${version}`,
    strict: true,
    ajvOpts: { validateFormats: false },
  });
  // The key is checked before routing: a throw in here would turn a database outage into a 401.
  backend.registerSecurityHandler('bearer', (context: Context, { caller, labels }: Arrival) => {
    labels.operation = context.operation.operationId ?? labels.operation;
    return scopesOf(context).every((scope) => caller.key.scopes.includes(scope));
  });
  backend.register({
    unauthorizedHandler: (context: Context) => {
      throw new ApiError('forbidden', `This call needs a key with the scope ${scopesOf(context).join(' and ')}.`);
    },
    validationFail: (context: Context) => {
      throw invalidRequest(context, version);
    },
    notFound: ({ request }: Context) => {
      throw new ApiError(
        'not_found',
        `There is no route ${quote(request.path)}. ${contractPath(version)} lists the routes.`,
      );
    },
    methodNotAllowed: ({ request }: Context) => {
      const allowed = allowedMethods(backend, request.path).join(', ');
      throw new ApiError('method_not_allowed', `This route takes ${allowed}.`, { headers: { Allow: allowed } });
    },
  });
  await backend.init();
  for (const { operationId } of backend.getOperations()) {
    const name = operationId as keyof Handlers;
    backend.register(name, (context: Context, arrival: Arrival) => handlers[name](toCall(context, arrival)));
  }
  return backend;
}

export function takesUpload(operation: object | undefined): boolean {
  return operation !== undefined && 'x-upload' in operation;
}

function toCall({ request }: Context, arrival: Arrival): Call<never> {
  return {
    ...arrival,
    operation: arrival.labels.operation,
    id: String(request.params.id ?? ''),
    params: request.params as Call['params'],
    body: request.body as never,
    waitSeconds: Number(request.query.wait ?? 0),
    idempotencyKey: request.headers['idempotency-key']?.toString(),
  };
}

function scopesOf({ operation }: Context): Scope[] {
  return [(operation as { 'x-scope'?: Scope | Scope[] })['x-scope'] ?? []].flat();
}

function allowedMethods(backend: OpenAPIBackend, path: string): string[] {
  const methods = ['GET', 'POST', 'PATCH', 'DELETE'];
  return methods.filter((method) => backend.matchOperation({ method, path, headers: {} }));
}
