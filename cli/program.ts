/** The commands and their flags. Each loads its own code only when it runs, which keeps help quick. */
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { defineAccount } from './account/command.ts';
import { defineAdmin } from './admin/command.ts';
import { defineConvert, defineRun } from './convert/command.ts';
import { explain, UsageError } from './failure.ts';
import { needNode24 } from './node-24.ts';
import { examples } from './terminal/examples.ts';
import { printableLines } from './terminal/text.ts';

const SERVICE = `
The service is the one that REMOLD_URL and REMOLD_API_KEY name. Without them it
is the one that \`remold up\` started in REMOLD_HOME (~/.local/share/remold).`;

export async function run(args: string[]): Promise<void> {
  // A reader that leaves early, such as `head`, is no reason to drop the work.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : 2);
    console.error(`error: ${printableLines(explain(error))}`);
    // When one server of `up` fails, the waits for the others would keep the process alive.
    process.exit(error instanceof UsageError ? 2 : 1);
  }
}

function buildProgram(): Command {
  const { version } = createRequire(import.meta.url)('remold/package.json') as { version: string };
  const program = new Command('remold')
    .description('Converts images, audio, video, documents and archives.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .addHelpText('after', examples('up', 'convert photo.heic --to jpg', 'convert --help'))
    .addHelpText('after', SERVICE);
  defineConvert(program.command('convert'));
  defineRun(program.command('run'));
  defineQueries(program);
  defineAccount(program);
  defineStack(program);
  defineAdmin(program.command('admin'));
  return program;
}

function defineQueries(program: Command): void {
  program
    .command('formats')
    .summary('list what converts to what')
    .description('Lists the targets of every format, or of one. With --to, lists the presets and options of that pair.')
    .argument('[file]', 'a file, or the name of a format')
    .option('-t, --to <format>', 'the target')
    .option('--json', 'print that part of the format matrix as JSON')
    .addHelpText('after', examples('formats', 'formats report.docx', 'formats png --to webp'))
    .action(async (file, flags) => (await import('./commands/formats.ts')).showFormats(file, flags));
  program
    .command('status')
    .summary('show the status of conversions')
    .description('Shows the status of conversions. `remold convert --json` gives their ids.')
    .argument('<ids...>', 'conversion ids')
    .option('--wait', 'wait until each has ended, and exit with 1 unless all completed')
    .option('--json', 'print an array of snapshots')
    .addHelpText('after', examples('status ID', 'status ID --wait --json'))
    .action(async (ids, flags) => (await import('./commands/conversions.ts')).showStatus(ids, flags));
  program
    .command('cancel')
    .summary('cancel conversions')
    .description('Cancels conversions that have not ended yet.')
    .argument('<ids...>', 'conversion ids')
    .option('--json', 'print an array of snapshots')
    .addHelpText('after', examples('cancel ID', 'cancel ID ID --json'))
    .action(async (ids, flags) => (await import('./commands/conversions.ts')).cancel(ids, flags));
}

function defineStack(program: Command): void {
  program
    .command('up')
    .summary('start Remold on this machine')
    .description('Starts Remold in REMOLD_HOME, installing what it needs. Run again, it reuses what runs.')
    .addHelpText('after', `${examples('up')}\n  REMOLD_HOME=~/second-stack remold up`)
    .action(async () => {
      await needNode24();
      await (await import('./stack/up.ts')).up();
    });
  program
    .command('down')
    .summary('stop it, and keep its data')
    .description('Ends every process of the stack in REMOLD_HOME, and keeps its data.')
    .addHelpText('after', examples('down'))
    .action(async () => {
      await needNode24();
      await (await import('./commands/down.ts')).stopStack();
    });
  program
    .command('doctor')
    .summary('say what is missing or down, and how to mend it')
    .description('Says what is missing or down, and how to mend it. It exits with 1 if it finds an error.')
    .option('--json', 'print an array of findings')
    .addHelpText('after', examples('doctor', 'doctor --json'))
    .action(async (flags) => (await import('./commands/doctor.ts')).doctor(flags));
}
