/** docs/settings.md, from the schemas that the programs read their settings with. */
import type { ZodType } from 'zod';
import { ApiSettings, ControllerSettings, variableOf } from '../core/settings.ts';
import { code, table } from './markdown.ts';

type Setting = [name: string, schema: ZodType];

export function settingsReference(): string {
  const api: Setting[] = Object.entries(ApiSettings.shape);
  const controller: Setting[] = Object.entries(ControllerSettings.shape);
  const isShared = ([name]: Setting): boolean => name in ApiSettings.shape && name in ControllerSettings.shape;
  return [
    '# Settings',
    '<!-- Written by `make generate` from core/settings.ts. -->',
    'The API and the controller read these from their environment, and refuse to start on a wrong one. ' +
      'In a cluster, set them through the [chart values](chart-values.md). On [one machine](local-stack.md), ' +
      'export them before `remold up`. The variables of the command are on [its page](command.md).',
    '## Both programs',
    tableOf(api.filter(isShared)),
    '## The API',
    tableOf(api.filter((setting) => !isShared(setting))),
    '## The controller',
    tableOf(controller.filter((setting) => !isShared(setting))),
  ].join('\n\n');
}

function tableOf(settings: Setting[]): string {
  const rows = settings.map(([name, schema]) => [code(variableOf(name)), defaultOf(schema), schema.description ?? '']);
  return table(['Variable', 'Default', 'Meaning'], rows);
}

function defaultOf(schema: ZodType): string {
  const { success, data } = schema.safeParse(undefined);
  if (!success) return 'required';
  return data === undefined ? '' : code(data as string | number | boolean);
}
