/** What is checked between validating an operation and running it: the token's right, the variables, depth and cost. */
import {
  type DocumentNode,
  type ExecutionArgs,
  getOperationAST,
  getVariableValues,
  type GraphQLError,
  Kind,
  OperationTypeNode,
  type ParseOptions,
  type SelectionSetNode,
  type Source,
} from 'graphql';
import { type ComplexityEstimatorArgs, getComplexity } from 'graphql-query-complexity';
import type { Plugin } from 'graphql-yoga';
import type { Context } from './context.ts';
import { refusal } from './errors.ts';
import { MAX_PAGE_SIZE } from './pages.ts';

const MAX_TOKENS = 3000;
const MAX_DEPTH = 8;
const MAX_COST = 50_000;

/** Fields cost 1, but for those that go over many records. */
const FIELD_COSTS: Record<string, number> = {
  'Conversion.pipeline': 50,
  'Stats.total': 5000,
  'Stats.series': 5000,
  'Stats.failures': 5000,
  'Stats.queue': 1000,
  'Query.converterClasses': 1000,
  'Query.controller': 1000,
  'Account.usage': 50,
  'Account.days': 1000,
};
const PAGE_COST = 500;
const KEYS_PER_ACCOUNT = 10;

interface Run {
  args: ExecutionArgs & { contextValue: Context };
  setResultAndStopExecution: (result: { errors: GraphQLError[] }) => void;
}

export function useLimits(): Plugin<Context> {
  const guard = ({ args, setResultAndStopExecution }: Run): void => {
    const fault = faultOf(args, args.contextValue);
    if (fault) setResultAndStopExecution({ errors: [fault] });
  };
  return {
    // Validation takes quadratic time, so the size of a document is limited before it.
    onParse: ({ parseFn, setParseFn }) =>
      setParseFn((source: Source, options?: ParseOptions) => parseFn(source, { ...options, maxTokens: MAX_TOKENS })),
    onExecute: guard,
    onSubscribe: guard,
  };
}

function faultOf(args: ExecutionArgs, { canMutate }: Context): GraphQLError | undefined {
  const { schema, document } = args;
  const operation = getOperationAST(document, args.operationName);
  if (!operation) return refusal('BAD_USER_INPUT', 'operationName must name an operation of the document.');
  if (operation.operation === OperationTypeNode.MUTATION && !canMutate) {
    return refusal('FORBIDDEN', 'This token may only read.');
  }
  const variables = args.variableValues ?? {};
  const { errors } = getVariableValues(schema, operation.variableDefinitions ?? [], variables, { maxErrors: 5 });
  if (errors) return refusal('BAD_USER_INPUT', errors.map((error) => error.message).join(' '));

  const depth = depthOf(operation.selectionSet, document, new Map());
  if (depth > MAX_DEPTH) {
    return refusal('QUERY_TOO_COMPLEX', `The query is ${depth} fields deep, and at most ${MAX_DEPTH} are allowed.`);
  }
  const operationName = operation.name?.value;
  const cost = getComplexity({ schema, query: document, operationName, variables, estimators: [costOf] });
  if (cost <= MAX_COST) return undefined;
  const message = `The query costs ${cost}, and at most ${MAX_COST} is allowed. Ask for smaller pages or fewer fields.`;
  return refusal('QUERY_TOO_COMPLEX', message);
}

/** Introspection is left out: it needs more depth, and validation has a limit of its own for it. */
function depthOf(set: SelectionSetNode | undefined, document: DocumentNode, known: Map<object, number>): number {
  if (!set) return 0;
  const depth =
    known.get(set) ??
    Math.max(
      ...set.selections.map((selection) => {
        if (selection.kind === Kind.INLINE_FRAGMENT) return depthOf(selection.selectionSet, document, known);
        const name = selection.name.value;
        if (selection.kind === Kind.FRAGMENT_SPREAD) return depthOf(fragmentOf(document, name), document, known);
        return name.startsWith('__') ? 0 : 1 + depthOf(selection.selectionSet, document, known);
      }),
    );
  known.set(set, depth);
  return depth;
}

function fragmentOf({ definitions }: DocumentNode, name: string): SelectionSetNode | undefined {
  const fragments = definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  return fragments.find((fragment) => fragment.name.value === name)?.selectionSet;
}

function costOf({ type, field, args, childComplexity }: ComplexityEstimatorArgs): number {
  const own = FIELD_COSTS[`${type.name}.${field.name}`] ?? ('first' in args ? PAGE_COST : 1);
  const items: number = args.first ?? args.points ?? (field.name === 'apiKeys' ? KEYS_PER_ACCOUNT : 1);
  // A size out of range is refused by its resolver, which says so more plainly.
  return own + childComplexity * Math.min(Math.max(items, 1), MAX_PAGE_SIZE);
}
