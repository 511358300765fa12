/** docs/chart-values.md. */
import { stringify } from 'yaml';
import type { Schema } from './settings.ts';
import { leavesOf, type Value } from './values.ts';

const INTRODUCTION = `# Chart values

<!-- \`make generate\` makes this page from charts/remold/values.yaml. -->

Every value of \`charts/remold\`, with its default. A value that is misspelt or out of range is refused by name.
[Production](production.md) shows them in use.`;

export function buildReference(values: Value[], converterFields: Record<string, Schema>): string {
  const bodyOf = (value: Value): string => {
    if (value.name === 'settings') return '[Settings](settings.md) lists them.';
    return value.name === 'converters' ? converterTables(value, converterFields) : valueTable(value);
  };
  const sections = values.map((value) => [`## ${value.name}`, value.description, bodyOf(value)].join('\n\n'));
  return [INTRODUCTION, ...sections].join('\n\n');
}

function valueTable({ members }: Value): string {
  if (!members) return '';
  const rows = members.flatMap(leavesOf).map(({ path, initial, description }) => {
    if (!description) throw new Error(`values.yaml needs a comment above ${path}.`);
    return [`\`${path}\``, code(initial), description];
  });
  return table(['Value', 'Default', 'Meaning'], rows);
}

function converterTables({ members: classes = [] }: Value, fields: Record<string, Schema>): string {
  const names = classes[0]?.members?.map(({ name }) => name) ?? [];
  const defaults = classes.map(({ name, members = [] }) => [
    name,
    ...members.filter((member) => names.includes(member.name)).map(({ initial }) => code(initial)),
  ]);
  const columns = names.map((name) => `\`${name}\``);
  const meanings = Object.entries(fields).map(([name, { description = '' }]) => [`\`${name}\``, description]);
  return [table(['Class', ...columns], defaults), table(['Field of `converters.TYPE`', 'Meaning'], meanings)].join(
    '\n\n',
  );
}

function code(value: unknown): string {
  const options = { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: false, singleQuote: true } as const;
  return `\`${stringify(value, options).trim()}\``;
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
