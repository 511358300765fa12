/** Requests made from openapi.yaml, some of them wrong. The client checks every answer against it too. */
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { whilePaused } from '../../support/classes.ts';
import { newClient, png } from '../../support/client.ts';

const anyUnit = fc.nat(0xffff).map((code) => String.fromCharCode(code));
const awkward = fc.constantFrom(
  '',
  '\0',
  '$ne',
  '__proto__',
  'constructor',
  '../..',
  '%',
  'a.b',
  '1e999',
  '-0',
  'x'.repeat(3000),
);
const anyText = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }), fc.string({ unit: anyUnit }), awkward);

/** Values that fit a schema, with now and then anything at all in the place of one of their parts. */
function valuesOf(schema, definition, known, name = '') {
  if (schema.$ref)
    return valuesOf(definition.components.schemas[schema.$ref.split('/').at(-1)], definition, known, name);
  const inner = (part, partName) => valuesOf(part, definition, known, partName);
  const text = known[name] ? fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...known[name]) }, anyText) : anyText;
  const fitting = {
    string: () => text,
    integer: () => fc.oneof(fc.integer({ min: -1, max: 5000 }), fc.maxSafeInteger()),
    number: () => fc.double(),
    boolean: () => fc.boolean(),
    array: () => fc.array(inner(schema.items, name), { maxLength: 2 }),
    object: () =>
      schema.properties
        ? fc.record(
            Object.fromEntries(Object.entries(schema.properties).map(([key, part]) => [key, inner(part, key)])),
            { requiredKeys: schema.required },
          )
        : fc.dictionary(text, inner(schema.additionalProperties, 'value'), { maxKeys: 2 }),
    undefined: () => fc.oneof(...schema.anyOf.map((part) => inner(part, name))),
  }[schema.type]();
  return fc.oneof({ weight: 20, arbitrary: fitting }, fc.jsonValue({ maxDepth: 2 }));
}

export async function generated(t, stack) {
  const definition = await (await fetch(new URL('/openapi.json', stack.url))).json();
  const client = await newClient(stack);
  const [file, doomed, slot] = [await client.upload(), await client.upload(), await client.stage(await png())];
  const completed = await client.convert(file);
  await client.settled(completed);
  const known = {
    input_file_id: [file.id],
    target_format: ['webp', 'png', 'ico'],
    id: ['web'],
    options: ['width', 'quality', 'fit', 'background', 'sizes'],
    value: ['16', 'cover', '#fff'],
    mime: ['image/png', 'text/plain; charset=utf-8'],
    declared_mime: ['image/png'],
    storage_key: [slot.storage_key],
  };

  await whilePaused(stack, 'image', async () => {
    const ids = { deleteFile: doomed.id, finalizeFile: slot.file_id, cancelConversion: await client.convert(file) };
    for (const [path, methods] of Object.entries(definition.paths)) {
      for (const [method, { operationId, requestBody }] of Object.entries(methods)) {
        const schema = requestBody?.content['application/json'].schema;
        const bodies = schema
          ? valuesOf(schema, definition, known).map((value) => JSON.stringify(value))
          : fc.constant(undefined);
        const segments = fc.oneof(
          fc.constant(ids[operationId] ?? completed),
          anyText.map((text) => encodeURIComponent(`x${text}`.toWellFormed())),
        );
        const queries = fc.constantFrom(
          '',
          '?wait=0',
          '?wait=',
          '?wait=-1',
          '?wait=NaN',
          '?wait[a]=1',
          '?wait=0&wait=x',
          '?x=%',
        );
        const statuses = new Set();
        const property = fc.property(segments, queries, bodies, async (id, query, body) => {
          const { status, text } = await client.send(
            method.toUpperCase(),
            path.replace('{id}', () => id) + query,
            body,
          );
          assert.ok(status < 500, text);
          statuses.add(status);
        });
        await fc.assert(property, { seed: 3, numRuns: schema ? 200 : 30 });
        t.ok(Math.min(...statuses) < 400, `${operationId} succeeded too: ${[...statuses].join(', ')}`);
      }
    }
    // This fails what was accepted, so that none of it runs.
    await client.send('DELETE', `/files/${file.id}`);
  });
}
