/** The flags of `remold convert` and `remold run`. Those of the conversion itself come from the catalog, or from the service. */
import { type Command, Option } from 'commander';
import { FULL_CATALOG, optionsOf, SECRET_KEYS } from '../../core/catalog/index.ts';
import type { Option as CatalogOption, Params, ParamValue } from '../../core/catalog/types.ts';
import { UsageError } from '../failure.ts';
import { examples } from '../terminal/examples.ts';
import { flagOf } from '../terminal/text.ts';
import type { Flags, SecretSource } from './flags.ts';

const DESCRIPTION = `Converts files, and the files in folders. An option or a preset goes to the files whose format takes it. \
\`remold formats FILE --to FORMAT\` lists those of one file, with their values, also for a format that the \
service's operator added. \
A switch also has a --no- form, as in --no-landscape.`;

const EXAMPLES = examples(
  'convert photo.heic --to jpg',
  'convert photos --recursive --to webp --width 1600 --output web',
  'convert talk.mp4 --to mp3 --preset high --trim-start 30',
  'convert report.docx --output locked.pdf --ask-password',
  'convert letter.docx scan.jpg terms.pdf --merge --output all.pdf',
);

const JOB = `
A job file:
  steps:
    - { name: all, inputs: [letter.docx, scan.jpg], output: all.pdf }
    - { name: preview, inputs: [step: all], target_format: png, options: { dpi: 72 } }`;

const EXIT_CODES = `
It exits with 0 if every file is converted or skipped, 1 if one is not, 2 for a
wrong command line, 3 for a warning under --strict, and 130 after Ctrl-C.`;

export function defineConvert(command: Command): void {
  command
    .summary('convert files or folders')
    .description(DESCRIPTION)
    .argument('<paths...>', 'files, folders, or http and https addresses that the service fetches')
    .option('-t, --to <format>', 'the target format')
    .option('-o, --output <path>', 'a folder, or a file for one input (default: beside each input)')
    .option('-r, --recursive', 'go into subfolders, and keep their structure')
    .option('-p, --preset <id>', "a preset, such as web or high (default: each pair's first)")
    .option('--set <key=value>', 'set an option by its key, if a flag of that name means something else', addSetting)
    .option('--preserve-metadata', 'keep location, camera, author and tags')
    .option('--merge', 'make one PDF or archive of all inputs, in the file that --output names')
    .option('--isolate', 'give each file a Job of its own, which is slower for many small files');
  addRunFlags(command).addHelpText('after', `${EXAMPLES}\n${EXIT_CODES}`);
  const catalog = catalogOptions();
  const plain = catalog.filter(({ option }) => !option.secret).map((entry) => addPlainOption(command, entry));
  const secrets = catalog.filter(({ option }) => option.secret).map(({ option }) => addSecretOption(command, option));
  command.parent?.hook('preSubcommand', async (program, chosen) => {
    if (chosen === command) plain.push(...(await addServiceOptions(command, program.args)));
  });
  command.action(async (paths: string[], flags: Flags) => {
    const options = { ...Object.fromEntries(plain.flatMap((read) => read())), ...flags.set };
    const sources = secrets.map((read) => read());
    const run = flags.merge ? (await import('../job/index.ts')).merge : (await import('./index.ts')).convert;
    await run(paths, flags, options, sources);
  });
}

export function defineRun(command: Command): void {
  command
    .summary('run the steps of a job file, which may feed one another')
    .description('Runs the steps of a YAML file as one pipeline. Its paths start from its own folder.')
    .argument('<job>', 'the YAML file')
    .option('-o, --output <path>', "a folder for the outputs, or a file for the last step's (default: beside the job)");
  addRunFlags(command)
    .addHelpText('after', `${JOB}\n${examples('run job.yaml', 'run job.yaml --update --output out')}\n${EXIT_CODES}`)
    .action(async (path: string, flags: Flags) => (await import('../job/index.ts')).runFile(path, flags));
}

function addRunFlags(command: Command): Command {
  return command
    .option('--no-assets', 'do not send the local files that an HTML or Markdown file links to')
    .option('--reference <text>', 'your own text, by which `remold list` finds the conversions')
    .addOption(new Option('--overwrite', 'replace outputs that exist').conflicts(['update', 'skipExisting']))
    .option('--update', 'replace only earlier outputs whose input or options have changed')
    .option('--skip-existing', 'count any other file in the way as skipped, not as failed')
    .option('--clean-up', "delete the service's copies of each file afterwards")
    .option('--strict', 'exit with 3 if an output has a warning')
    .option('--json', 'print the result as JSON');
}

/** Gives the option's key and value, if its flag was given. */
type Reader = () => [string, ParamValue][];

interface Entry {
  option: CatalogOption;
  /** Every declaration of that key. */
  variants: Set<CatalogOption>;
  workers: Set<string>;
}

function catalogOptions(): Entry[] {
  const entries = new Map<string, Entry>();
  for (const pair of FULL_CATALOG.pairs) {
    for (const option of optionsOf(pair)) {
      const entry = entries.get(option.key) ?? { option, variants: new Set(), workers: new Set() };
      entry.variants.add(option);
      entry.workers.add(pair.worker);
      entries.set(option.key, entry);
    }
  }
  return [...entries.values()];
}

function addPlainOption(command: Command, { option, variants, workers }: Entry): Reader {
  const [first, ...others] = workers;
  const also = others.length > 0 ? ` Also for ${others.join(' and ')}.` : '';
  const values = new Set([...variants].flatMap((variant) => (variant.type === 'enum' ? variant.values : [])));
  const choices = values.size > 0 && values.size <= 5 ? ` One of ${[...values].join(', ')}.` : '';
  return addFlag(command, option, option.help + choices + also, `Options for ${first}:`);
}

/** The service is asked only if the command line has a flag that this command does not know. */
async function addServiceOptions(command: Command, args: string[]): Promise<Reader[]> {
  const isKnown = (flag: string): boolean => flag === '--help' || command.options.some(({ long }) => long === flag);
  if (args.every((arg) => !/^--./.test(arg) || isKnown(arg.replace(/=.*/s, '')))) return [];
  const options = await (await import('./service-options.ts')).serviceOptions();
  return options.flatMap((option) =>
    option.secret || isKnown(flagOf(option.key))
      ? []
      : addFlag(command, option, option.help, 'Options of the service:'),
  );
}

function addSetting(text: string, earlier: Params = {}): Params {
  const [, key, value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!key) throw new UsageError('--set takes a key and a value, as in --set width=800.');
  if (SECRET_KEYS.has(key)) throw new UsageError(`Other users can see an argument. Use ${flagOf(`ask_${key}`)}.`);
  return { ...earlier, [key]: value };
}

function addFlag(command: Command, option: Pick<CatalogOption, 'key' | 'type'>, help: string, group: string): Reader {
  const name = flagOf(option.key);
  const value = { boolean: '', integer: ' <n>', number: ' <n>', enum: ' <value>', string: ' <value>' }[option.type];
  const flag = new Option(name + value, help);
  command.addOption(flag.helpGroup(group));
  if (option.type === 'boolean') command.addOption(new Option(name.replace('--', '--no-')).hideHelp());
  return () => {
    const given = command.getOptionValue(flag.attributeName()) as ParamValue | undefined;
    return given === undefined ? [] : [[option.key, given]];
  };
}

function addSecretOption(command: Command, { key, label }: CatalogOption): () => SecretSource {
  const name = flagOf(key);
  const purpose = key === 'password' ? 'the password that encrypts the outputs' : 'the password that opens the inputs';
  const ask = new Option(name.replace('--', '--ask-'), `ask for ${purpose}`);
  const file = new Option(`${name}-file <path>`, 'read it from the first line of a file');
  const variable = new Option(`${name}-env <name>`, 'read it from an environment variable');
  ask.conflicts([file.attributeName(), variable.attributeName()]);
  file.conflicts(variable.attributeName());
  for (const flag of [ask, file, variable]) command.addOption(flag.helpGroup('Passwords:'));
  // Without this, `--password secret` would be echoed as an unknown option.
  command.addOption(new Option(`${name} [secret]`).hideHelp()).on(`option:${name.slice(2)}`, () => {
    throw new UsageError(`Other users can see an argument. Use ${ask.long}, ${file.long} or ${variable.long}.`);
  });
  const valueOf = <Value>(flag: Option): Value => command.getOptionValue(flag.attributeName()) as Value;
  return () => ({ key, label, ask: valueOf(ask), file: valueOf(file), variable: valueOf(variable) });
}
