import { printTable } from '../terminal/table.ts';
import { printJson } from '../terminal/text.ts';
import { ask } from './graphql.ts';

const FIELDS = '{ id name tier createdAt }';

interface Account {
  id: string;
  name: string;
  tier: string;
  createdAt: string;
}

interface Page {
  nodes: Account[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

type Flags = { json?: boolean };

export async function listAccounts({ json }: Flags): Promise<void> {
  show(await Array.fromAsync(accounts()), json);
}

export async function createAccount(name: string, { tier, json }: Flags & { tier: string }): Promise<void> {
  const mutation = `mutation ($input: CreateAccountInput!) { result: createAccount(input: $input) ${FIELDS} }`;
  show(await ask(mutation, { input: { name, tier: tier.toUpperCase() } }), json);
}

export async function setTier(account: string, tier: string, { json }: Flags): Promise<void> {
  const mutation = `mutation ($id: ID!, $tier: Tier!) { result: setAccountTier(id: $id, tier: $tier) ${FIELDS} }`;
  show(await ask(mutation, { id: await findAccountId(account), tier: tier.toUpperCase() }), json);
}

export async function eraseAccount(account: string, { json }: Flags): Promise<void> {
  const id = await findAccountId(account);
  const erased = await ask('mutation ($id: ID!) { result: eraseAccount(id: $id) { id } }', { id });
  if (json) printJson(erased);
  else console.error(`${id} is erased.`);
}

export async function findAccountId(idOrName: string): Promise<string> {
  if (await ask('query ($id: ID!) { result: account(id: $id) { id } }', { id: idOrName })) return idOrName;
  const named = (await Array.fromAsync(accounts(idOrName))).filter(({ name }) => name === idOrName);
  const [id, ...others] = named.map((account) => account.id);
  if (!id) throw new Error(`No account has the id or name ${JSON.stringify(idOrName)}.`);
  if (others.length > 0) throw new Error(`Several accounts have that name. Give an id: ${[id, ...others].join(', ')}.`);
  return id;
}

async function* accounts(search?: string): AsyncIterable<Account> {
  const query = `query ($search: String, $after: String) {
    result: accounts(search: $search, after: $after) { nodes ${FIELDS} pageInfo { hasNextPage endCursor } }
  }`;
  let page: Page | undefined;
  do {
    page = await ask<Page>(query, { search, after: page?.pageInfo.endCursor });
    yield* page.nodes;
  } while (page.pageInfo.hasNextPage);
}

function show(found: Account | Account[], json?: boolean): void {
  if (json) return printJson(found);
  printTable([['ID', 'TIER', 'NAME'], ...[found].flat().map(({ id, tier, name }) => [id, tier.toLowerCase(), name])]);
}
