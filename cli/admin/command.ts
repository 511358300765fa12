/** The flags of `remold admin`. */
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { SCOPES } from '../../core/records/types.ts';
import { examples } from '../terminal/examples.ts';

const TIERS = ['free', 'pro', 'max'];
const ACCOUNT = "an account's id or name";

const SERVICE = `
The admin API is the one that REMOLD_ADMIN_URL and REMOLD_ADMIN_TOKEN name.
Without them it is the one that \`remold up\` started.`;

export function defineAdmin(admin: Command): void {
  admin
    .description('manage accounts and API keys')
    .addHelpText('after', examples('admin accounts create acme --tier pro', 'admin keys create acme --name ci'))
    .addHelpText('after', SERVICE);
  defineAccounts(admin.command('accounts').description('list, create and erase accounts, and set their tiers'));
  defineKeys(admin.command('keys').description('list, create, update and revoke API keys'));
}

function subcommand(group: Command, name: string, description: string, args: string): Command {
  const example = `admin ${group.name()} ${name} ${args}`;
  if (group.commands.length === 0) group.addHelpText('after', examples(example));
  return group
    .command(name)
    .description(description)
    .option('--json', 'print JSON')
    .addHelpText('after', examples(example));
}

function defineAccounts(group: Command): void {
  const load = (): Promise<typeof import('./accounts.ts')> => import('./accounts.ts');
  subcommand(group, 'list', 'list the accounts', '--json').action(async (flags) => (await load()).listAccounts(flags));
  subcommand(group, 'create', 'create an account', 'acme --tier max')
    .argument('<name>', 'its name')
    .addOption(new Option('--tier <tier>', 'its tier').choices(TIERS).default('pro'))
    .action(async (name, flags) => (await load()).createAccount(name, flags));
  subcommand(group, 'set-tier', "change an account's tier", 'acme max')
    .argument('<account>', ACCOUNT)
    .addArgument(new Argument('<tier>', 'the new tier').choices(TIERS))
    .action(async (account, tier, flags) => (await load()).setTier(account, tier, flags));
  subcommand(group, 'erase', 'remove an account with its keys, files and conversions', 'acme --yes')
    .argument('<account>', ACCOUNT)
    .requiredOption('--yes', 'confirm that this cannot be undone')
    .action(async (account, flags) => (await load()).eraseAccount(account, flags));
}

function defineKeys(group: Command): void {
  const load = (): Promise<typeof import('./keys.ts')> => import('./keys.ts');
  subcommand(group, 'list', "list an account's keys", 'acme')
    .argument('<account>', ACCOUNT)
    .action(async (account, flags) => (await load()).listKeys(account, flags));
  const create = subcommand(group, 'create', 'create a key, and print its secret this once', 'acme --name ci');
  withKeyFields(create.argument('<account>', ACCOUNT), { name: 'default', scopes: SCOPES }).action(
    async (account, flags) => (await load()).createKey(account, flags),
  );
  const update = subcommand(group, 'update', "change a key's name, scopes or rates", 'ID --requests-per-minute 600');
  withKeyFields(update.argument('<id>', "the key's id")).action(async (id, flags) =>
    (await load()).updateKey(id, flags),
  );
  subcommand(group, 'revoke', 'revoke a key', 'ID')
    .argument('<id>', "the key's id")
    .action(async (id, flags) => (await load()).revokeKey(id, flags));
}

function withKeyFields(command: Command, defaults?: { name: string; scopes: readonly string[] }): Command {
  return command
    .option('--name <name>', 'what the key is for', defaults?.name)
    .option(
      '--scopes <list>',
      'its scopes, separated by commas',
      (list): readonly string[] => list.split(','),
      defaults?.scopes,
    )
    .option('--requests-per-minute <n>', "its request rate, or `default` for the installation's", parseRate)
    .option('--conversions-per-minute <n>', 'its conversion rate, or `default`', parseRate);
}

function parseRate(text: string): number | 'default' {
  if (text === 'default') return text;
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1, or `default`.');
  return Number(text);
}
