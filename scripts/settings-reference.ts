/** docs/settings.md, from the schemas that the programs read their settings with. */
import type { ZodType } from 'zod';
import { ApiSettings, ControllerSettings, variableOf } from '../core/settings.ts';
import { settingSchemas } from './chart/settings.ts';
import { code, table } from './markdown.ts';

type Setting = [name: string, schema: ZodType];

export function settingsReference(): string {
  const api: Setting[] = Object.entries(ApiSettings.shape);
  const controller: Setting[] = Object.entries(ControllerSettings.shape);
  const isShared = ([name]: Setting): boolean => name in ApiSettings.shape && name in ControllerSettings.shape;
  return [
    '# Settings',
    '<!-- Written by `make generate` from core/settings.ts. -->',
    'In a cluster, put a setting under `settings` in your [chart values](chart-values.md). On ' +
      '[the local stack](local-stack.md), export its variable before `make up`. The API and the controller refuse ' +
      'to start on a wrong one.',
    '```sh\nhelm upgrade remold charts/remold --namespace remold --values values.yaml --set settings.maxPages=5000\n' +
      'REMOLD_MAX_PAGES=5000 make up\n```',
    'Where a row names no chart value, the chart takes the setting from [`secrets`](chart-values.md#secrets) or ' +
      'from the pod. It also fills in the addresses of the gateway and the bundled servers.',
    '## Both programs',
    tableOf(api.filter(isShared)),
    '## The API',
    tableOf(api.filter((setting) => !isShared(setting))),
    '## The controller',
    tableOf(controller.filter((setting) => !isShared(setting))),
  ].join('\n\n');
}

function tableOf(settings: Setting[]): string {
  const inChart = settingSchemas();
  const rows = settings.map(([name, schema]) => [
    name in inChart ? code(name) : '',
    code(variableOf(name)),
    defaultsOf(schema, inChart[name]?.default),
    schema.description ?? '',
  ]);
  return table(['Chart value', 'Variable', 'Default', 'Meaning'], rows);
}

function defaultsOf(schema: ZodType, chartDefault: unknown): string {
  const own = defaultOf(schema);
  const differs = typeof chartDefault === 'string' && chartDefault !== '' && code(chartDefault) !== own;
  return differs ? `${own}, or ${code(chartDefault)} in the chart` : own;
}

function defaultOf(schema: ZodType): string {
  const { success, data } = schema.safeParse(undefined);
  if (!success) return 'required';
  return data === undefined ? '' : code(data as string | number | boolean);
}
