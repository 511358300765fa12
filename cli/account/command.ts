/** The flags of the commands about the key's own account: `list`, `usage` and `webhooks`. */
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { examples } from '../terminal/examples.ts';

const STATUSES = ['queued', 'scanning', 'processing', 'completed', 'failed', 'cancelled'];
const WEBHOOK = "the webhook's id";

export function defineAccount(program: Command): void {
  program
    .command('list')
    .summary("list the account's conversions, files or pipelines")
    .description("Lists the account's work, newest first. It needs the scope history:read.")
    .addArgument(
      new Argument('[kind]', 'what to list').choices(['conversions', 'files', 'pipelines']).default('conversions'),
    )
    .addOption(limitOption())
    .option('--json', 'print an array')
    .optionsGroup('Filters for conversions:')
    .addOption(new Option('--status <status>', 'with this status').choices(STATUSES))
    .option('--reference <text>', 'with this reference')
    .option('--bulk-id <id>', 'of this bulk')
    .option('--created-after <time>', 'from this UTC day or time on, as in 2027-01-31 or 2027-01-31T12:00:00Z')
    .option('--created-before <time>', 'before this day or time')
    .addHelpText('after', examples('list --status failed', 'list files --limit all --json'))
    .action(async (kind, flags) => (await import('./history.ts')).list(kind, flags));
  program
    .command('usage')
    .summary("show the account's limits, and what it converted")
    .description("Shows the account's limits, and each day on which it converted. It needs the scope history:read.")
    .option('--from <day>', 'the first UTC day, as in 2027-01-01 (default: 30 days in all)')
    .option('--to <day>', 'the last UTC day (default: today)')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('usage', 'usage --from 2027-01-01 --json'))
    .action(async (flags) => (await import('./history.ts')).usage(flags));
  defineWebhooks(program.command('webhooks'));
}

function defineWebhooks(group: Command): void {
  group
    .summary('manage the addresses that get events')
    .description('Manages the addresses that get an event when work ends. It needs the scope webhooks:write.')
    .addHelpText('after', examples('webhooks create https://app.example.com/remold', 'webhooks deliveries ID'));
  const load = (): Promise<typeof import('./webhooks.ts')> => import('./webhooks.ts');
  const command = (name: string, description: string, args: string): Command =>
    group
      .command(name)
      .description(description)
      .option('--json', 'print JSON')
      .addHelpText('after', examples(`webhooks ${name} ${args}`));
  const events = (): Option =>
    new Option('--events <list>', 'the types that it gets, separated by commas').argParser((list) => list.split(','));

  command('list', 'list the webhooks', '--json').action(async (flags) => (await load()).list(flags));
  command('create', 'add a webhook, and print its secret this once', 'URL --events conversion.failed,bulk.finished')
    .argument('<url>', 'the address that gets the events')
    .addOption(events())
    .action(async (url, flags) => (await load()).create(url, flags));
  command('update', "change a webhook's address or events, or turn it on or off", 'ID --disable')
    .argument('<id>', WEBHOOK)
    .option('--url <url>', 'the new address')
    .addOption(events())
    .addOption(new Option('--enable', 'turn it on').conflicts('disable'))
    .option('--disable', 'turn it off')
    .action(async (id, flags) => (await load()).update(id, flags));
  command('delete', 'remove a webhook', 'ID')
    .argument('<id>', WEBHOOK)
    .action(async (id, flags) => (await load()).remove(id, flags));
  command('test', 'send a webhook.test event now', 'ID')
    .argument('<id>', WEBHOOK)
    .action(async (id, flags) => (await load()).test(id, flags));
  command('rotate-secret', 'print a new secret; the old one signs too for 24 hours', 'ID')
    .argument('<id>', WEBHOOK)
    .action(async (id, flags) => (await load()).rotateSecret(id, flags));
  command('deliveries', "list a webhook's events and their tries, newest first", 'ID --limit 100')
    .argument('<id>', WEBHOOK)
    .addOption(limitOption())
    .action(async (id, flags) => (await load()).deliveries(id, flags));
  command('retry', 'send an event again now', 'ID DELIVERY')
    .argument('<id>', WEBHOOK)
    .argument('<delivery>', "the delivery's id")
    .action(async (id, delivery, flags) => (await load()).retry(id, delivery, flags));
}

function limitOption(): Option {
  return new Option('--limit <n>', 'the most to list, or `all`').default(20).argParser((text) => {
    if (text === 'all') return Infinity;
    if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1, or `all`.');
    return Number(text);
  });
}
