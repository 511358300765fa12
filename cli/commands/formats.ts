/** `remold formats`: the service's own matrix, as the key's tier sees it. */
import { statSync } from 'node:fs';
import { endingsOf, FORMATS } from '../../core/catalog/formats.ts';
import type { OwnFormat } from '../../core/catalog/own-formats.ts';
import { connect } from '../access.ts';
import type { Formats, Target } from '../../client/index.ts';
import { UsageError } from '../failure.ts';
import { detectFileType, ownFormatsOf, typeName } from '../file-type.ts';
import { findTarget, formatNamed } from '../format-name.ts';
import { printTable } from '../terminal/table.ts';
import { flagOf, printable, printJson } from '../terminal/text.ts';

export async function showFormats(file: string | undefined, flags: { to?: string; json?: boolean }): Promise<void> {
  const formats = await connect().formats();
  if (file === undefined) return showMatrix(formats, flags);
  const own = ownFormatsOf(formats);
  const mime = await typeOf(file, own);
  const targets = formats[mime];
  if (!targets) throw new Error(printable(`${file} is ${typeName(mime, own)}, which converts to nothing.`));
  const target = flags.to === undefined ? undefined : targets[findTarget(flags.to, Object.keys(targets))];
  if (flags.json) return printJson(target ?? targets);
  if (target) return showPair(target);
  const rows = Object.entries(targets).map(([name, { presets }]) => [name, presets.map(({ id }) => id).join(', ')]);
  printTable([[`${typeName(mime, own)} converts to`, 'with the presets'], ...rows]);
}

async function typeOf(file: string, own: OwnFormat[]): Promise<string> {
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return detectFileType(file, own);
  const added = own.find((format) => endingsOf(format).includes(file.toLowerCase().replace(/^\./, '')));
  if (added) return added.mime;
  const format = formatNamed(file);
  if (!format) throw new UsageError(printable(`${file} is neither a file nor the name of a format.`));
  return FORMATS[format].mime;
}

function showMatrix(formats: Formats, { to, json }: { to?: string; json?: boolean }): void {
  const target = to && findTarget(to, [...new Set(Object.values(formats).flatMap(Object.keys))]);
  const sources = Object.entries(formats).filter(([, targets]) => !target || target in targets);
  if (json) return printJson(Object.fromEntries(sources));
  const own = ownFormatsOf(formats);
  printTable(sources.map(([mime, targets]) => [typeName(mime, own), Object.keys(targets).join(' ')]));
}

function showPair({ presets, options }: Target): void {
  printTable([
    ...presets.map(({ id, label }, index) => [`--preset ${id}`, index === 0 ? `${label} (the default)` : label]),
    ...options.map((option) => [
      option.secret ? flagOf(`ask_${option.key}`) : flagOf(option.key),
      [option.help || `${option.label}.`, ...valuesOf(option)].join(' '),
    ]),
  ]);
}

function valuesOf({ values, min, max, presets, default: fallback }: Target['options'][number]): string[] {
  return [
    values && `One of ${values.join(', ')}.`,
    min !== undefined && `From ${min} to ${max}.`,
    fallback !== undefined && `Default: ${fallback}.`,
    presets && `Only with the preset ${presets.join(' or ')}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
