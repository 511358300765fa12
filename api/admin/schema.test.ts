import { readFile } from 'node:fs/promises';
import { buildSchema, Kind, parse, validate, visit } from 'graphql';
import t from 'tap';
import { WORKER_TYPES } from '../../core/catalog/types.ts';
import { STATUSES, WAITING_REASONS } from '../../core/records/types.ts';
import { ERROR_CODES } from '../../core/worker-protocol.ts';

const read = (path) => readFile(new URL(`../../${path}`, import.meta.url), 'utf8');
const source = await read('api/admin/schema.graphql');
const schema = buildSchema(source);

t.test('every type, field and value is documented', async (t) => {
  const bare = [];
  visit(parse(source), {
    enter(node, _key, _parent, _path, ancestors) {
      const isArgument = ancestors.at(-1)?.kind === Kind.FIELD_DEFINITION;
      if (node.kind.endsWith('Definition') && node.name && !node.description && !isArgument) bare.push(node.name.value);
    },
  });
  t.same(bare, []);
});

t.test('the enums hold what the records can', async (t) => {
  const stored = {
    ConversionStatus: STATUSES,
    WaitingReason: WAITING_REASONS,
    ErrorCode: ERROR_CODES,
    WorkerType: [...WORKER_TYPES, 'other'],
  };
  for (const [name, values] of Object.entries(stored)) {
    t.same(
      schema
        .getType(name)
        .getValues()
        .map((value) => value.name),
      values.map((value) => value.toUpperCase()),
    );
  }
});

t.test("the console's operations and the examples of the docs fit the schema", async (t) => {
  const examples = (await read('docs/operations.md')).match(/(?<=```graphql\n)[^`]+|(?<=^admin ')[^']+/gm);
  for (const text of [await read('api/console/operations.graphql'), ...examples]) {
    t.same(validate(schema, parse(text)).map(String), []);
  }
});
