/** values.schema.json. A value has the type of its default, unless its name or its place says more. */
import { parse } from 'yaml';
import { BUILT_IN_CLASSES } from '../../core/catalog/types.ts';
import { type Schema, settingSchemas } from './settings.ts';
import type { Value } from './values.ts';

const text: Schema = { type: 'string' };
const filled: Schema = { type: 'string', minLength: 1 };
const texts: Schema = { type: 'array', items: filled };
const textMap: Schema = { type: 'object', additionalProperties: text };
const positive: Schema = { type: 'integer', minimum: 1 };
const size: Schema = { type: 'string', pattern: '^[0-9]+(\\.[0-9]+)?(k|[MGT]|[KMGT]i)?$' };
const quantities: Schema = {
  type: 'object',
  additionalProperties: { anyOf: [{ type: 'number' }, { ...text, pattern: '^[0-9.]+(m|k|[MGTP]|[KMGTP]i)?$' }] },
};

const BY_NAME: Record<string, Schema> = {
  annotations: textMap,
  config: texts,
  extraArgs: texts,
  image: filled,
  interval: { ...text, pattern: '^[0-9]+[smh]$' },
  intervalSeconds: positive,
  labels: textMap,
  maxThreads: positive,
  maxUnavailable: {
    anyOf: [
      { type: 'integer', minimum: 0 },
      { ...text, pattern: '^[0-9]+%$' },
    ],
  },
  nodeSelector: textMap,
  podAnnotations: textMap,
  podLabels: textMap,
  pullPolicy: { enum: ['Always', 'IfNotPresent', 'Never'] },
  pullSecrets: texts,
  registry: filled,
  replicas: { type: 'integer', minimum: 0 },
  resources: closed({ requests: quantities, limits: quantities }),
  serviceAccountAnnotations: textMap,
  size,
  spoolSize: size,
  type: { enum: ['ClusterIP', 'NodePort', 'LoadBalancer'] },
};

function closed(properties: Record<string, Schema>): Schema {
  return { type: 'object', additionalProperties: false, properties };
}

function specFields(crd: string): Record<string, Schema> {
  return parse(crd).spec.versions[0].schema.openAPIV3Schema.properties.spec.properties;
}

/** The fields of a ConverterClass that values may set. `paused` is the operator's, and pull secrets are shared. */
export function converterFields(crd: string): Record<string, Schema> {
  const {
    paused: _paused,
    imagePullSecrets: _secrets,
    formats: _formats,
    converts: _converts,
    resources,
    ...settable
  } = specFields(crd);
  return { ...settable, resources: { ...BY_NAME['resources'], description: resources?.description } };
}

function referencesTo(fields: Record<string, Schema>): Record<string, Schema> {
  return Object.fromEntries(
    Object.keys(fields).map((name) => [name, { $ref: `#/definitions/converter/properties/${name}` }]),
  );
}

/** The API server and the controller judge what is inside `formats` and `converts`. */
function ownConverters(crd: string): Schema {
  const list: Schema = { type: 'array', items: { type: 'object' } };
  const spec = closed({ ...referencesTo(converterFields(crd)), formats: list, converts: list });
  return {
    type: 'object',
    propertyNames: { not: { enum: [...BUILT_IN_CLASSES] } },
    additionalProperties: { ...spec, required: ['image', 'converts'] },
  };
}

export function buildSchema(values: Value[], converterCrd: string): Schema {
  const settings = settingSchemas();
  const fields = converterFields(converterCrd);

  function shapeOf({ name, path, initial, members }: Value): Schema {
    if (path === 'extraConverters') return ownConverters(converterCrd);
    if (path.startsWith('converters.') && members?.some((member) => member.name === 'enabled')) {
      return { allOf: [{ $ref: '#/definitions/optionalConverter' }] };
    }
    if (/^(converterDefaults|converters\.\w+)$/.test(path)) return { allOf: [{ $ref: '#/definitions/converter' }] };
    if (members) return closed(propertiesOf(members));
    if (path.startsWith('settings.')) return settings[name] ?? {};
    if (path.startsWith('secrets.')) return closed({ name: text, key: filled });
    if (Array.isArray(initial)) return BY_NAME[name] ?? { type: 'array', items: { type: 'object' } };
    return BY_NAME[name] ?? { type: typeof initial as Schema['type'] };
  }

  function propertiesOf(members: Value[]): Record<string, Schema> {
    return Object.fromEntries(
      members.map((value) => [value.name, { description: value.description || undefined, ...shapeOf(value) }]),
    );
  }

  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    // Helm adds `global` when this chart is part of another.
    ...closed({ ...propertiesOf(values), global: { type: 'object' } }),
    definitions: {
      converter: closed(fields),
      optionalConverter: closed({ ...referencesTo(fields), enabled: { type: 'boolean' } }),
    },
  };
}
