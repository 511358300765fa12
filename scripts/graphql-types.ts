/** The types of the admin resolvers and of the console's operations. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codegen } from '@graphql-codegen/core';
import * as typescript from '@graphql-codegen/typescript';
import * as operations from '@graphql-codegen/typescript-operations';
import * as resolvers from '@graphql-codegen/typescript-resolvers';
import { type DocumentNode, Kind, parse } from 'graphql';

type CodegenPlugin = Parameters<typeof codegen>[0]['pluginMap'][string];

const RECORDS = '../../core/records/types.ts';
const STEPS = '../../core/records/pipeline-steps.ts';

const common = { useTypeImports: true, enumsAsTypes: true, disableDescriptions: true, skipTypename: true };

const server = {
  ...common,
  contextType: './context.ts#Context',
  scalars: { DateTime: 'Date', JSONObject: 'Record<string, unknown>' },
  maybeValue: 'T | null | undefined',
  mapperTypeSuffix: 'Model',
  mappers: {
    Account: `${RECORDS}#Account`,
    ApiKey: `${RECORDS}#ApiKey`,
    Attempt: `${RECORDS}#Attempt`,
    AuditEntry: `${RECORDS}#AuditEntry`,
    Conversion: `${RECORDS}#ConversionRecord`,
    ConversionFile: `${RECORDS}#DescribedFile`,
    Delivery: `${RECORDS}#Delivery`,
    Pipeline: `${STEPS}#PipelineState`,
    PipelineStep: `${STEPS}#StepState`,
    Webhook: `${RECORDS}#Webhook`,
    File: `${RECORDS}#FileRecord`,
    Stats: './window.ts#Window',
  },
};

const browser = { ...common, scalars: { DateTime: 'string', JSONObject: 'Record<string, unknown>' } };

/** Resolvers see enum values as the records spell them: in lower case, but for the waiting reasons. */
function storedSpellings({ definitions }: DocumentNode): object {
  const enums = definitions
    .filter((definition) => definition.kind === Kind.ENUM_TYPE_DEFINITION)
    .filter(({ name }) => name.value !== 'WaitingReason')
    .map(({ name, values = [] }) => [
      name.value,
      Object.fromEntries(values.map(({ name: { value } }) => [value, value.toLowerCase()])),
    ]);
  return Object.fromEntries(enums);
}

function generate(schema: DocumentNode, steps: [CodegenPlugin, object][], document?: DocumentNode): Promise<string> {
  return codegen({
    filename: 'types.ts',
    schema,
    documents: document ? [{ document }] : [],
    config: {},
    plugins: steps.map(([, config], index) => ({ [index]: config })),
    pluginMap: Object.fromEntries(steps.map(([plugin], index) => [index, plugin])),
  });
}

/** Lets the console's client find the types of an operation by its name. */
function operationIndex({ definitions }: DocumentNode): string {
  const suffixes = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };
  const entries = definitions
    .filter((definition) => definition.kind === Kind.OPERATION_DEFINITION)
    .map(({ name, operation }) => {
      const type = `${name?.value}${suffixes[operation]}`;
      return `${name?.value}: { data: ${type}; variables: ${type}Variables };`;
    });
  return `\nexport interface Operations {\n${entries.join('\n')}\n}`;
}

export async function graphqlTypes(root: string): Promise<Map<string, string>> {
  const schema = parse(await readFile(join(root, 'api/admin/schema.graphql'), 'utf8'));
  const used = parse(await readFile(join(root, 'api/console/operations.graphql'), 'utf8'));
  const serverTypes = await generate(schema, [
    [typescript, { ...server, enumValues: storedSpellings(schema) }],
    [resolvers, server],
  ]);
  const browserTypes = await generate(schema, [[operations, browser]], used);
  return new Map([
    ['api/admin/schema.generated.ts', serverTypes],
    ['api/console/operations.generated.ts', browserTypes + operationIndex(used)],
  ]);
}
