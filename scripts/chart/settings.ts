/** The chart's `settings`, as core/settings.ts defines them. */
import { stringify } from 'yaml';
import { z } from 'zod';
import { ApiSettings, ControllerSettings } from '../../core/settings.ts';

export type Schema = z.core.JSONSchema.JSONSchema;

/** These come from a Secret, under `secrets`, or from the pod itself. */
const ELSEWHERE = ['adminToken', 'adminReadToken', 'sealingKeys', 'mongodbUrl', 'redisUrl', 'namespace', 'podName'];
/** Loopback is the default of a program, and of no use in a pod. */
const POD_DEFAULTS: Record<string, string> = { host: '0.0.0.0', clamdHost: '' };

export function settingSchemas(): Record<string, Schema> {
  const shape = Object.entries({ ...ApiSettings.shape, ...ControllerSettings.shape });
  return Object.fromEntries(
    shape.filter(([name]) => !ELSEWHERE.includes(name)).map(([name, setting]) => [name, schemaOf(name, setting)]),
  );
}

function schemaOf(name: string, setting: z.ZodType): Schema {
  const { $schema: _, format, ...schema } = z.toJSONSchema(setting);
  return {
    ...schema,
    ...(format === 'uri' && { pattern: '^(https?://.+)?$' }),
    default: POD_DEFAULTS[name] ?? schema.default ?? '',
  };
}

/** The text of values.yaml, with everything after its line `settings:` made anew. */
export function withSettings(values: string): string {
  const lines = Object.entries(settingSchemas()).map(
    ([name, schema]) => `  # ${schema.description}\n  ${name}: ${stringify(schema.default)}`,
  );
  return values.replace(/^settings:\n.*/ms, () => `settings:\n${lines.join('')}`);
}
