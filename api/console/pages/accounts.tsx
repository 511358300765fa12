import type { VNode } from 'preact';
import { oneOf, TIERS } from '../choices.tsx';
import { call } from '../client.tsx';
import { bytes, count, words } from '../format.tsx';
import type { OwnerFragment, Tier } from '../operations.generated.ts';
import { FormAction } from '../parts/actions.tsx';
import { Field, Search, textIn } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { type Column, PagedTable } from '../parts/table.tsx';
import { AccountLink, Badge, Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { cursorIn, go, type Params, refine } from '../route.tsx';

const COLUMNS: Column<OwnerFragment>[] = [
  { title: 'Name', kind: 'text', cell: (account) => <AccountLink id={account.id} account={account} /> },
  { title: 'Tier', cell: (account) => <Standing {...account} /> },
  { title: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
  { title: 'Active keys', kind: 'number', cell: ({ apiKeys }) => apiKeys.filter((key) => !key.revokedAt).length },
  { title: 'Conversions', kind: 'number', cell: ({ usage }) => count(usage.conversions) },
  { title: 'Failed', kind: 'number', cell: ({ usage }) => count(usage.failed) },
  { title: 'Stored', kind: 'number', cell: ({ usage }) => bytes(usage.storedBytes) },
];

export function Accounts({ params }: { params: Params }): VNode {
  const { search } = params;
  const query = useQuery('Accounts', { search, after: cursorIn(params) }, 60);
  const create = async (form: FormData): Promise<void> => {
    const { createAccount } = await call('CreateAccount', {
      input: { name: textIn(form, 'name'), tier: tierIn(form) },
    });
    go(`accounts/${createAccount.id}`);
  };
  const empty = search ? (
    <Empty title="No account matches">Search for a part of a name, or for a whole id.</Empty>
  ) : (
    <Empty title="No accounts yet">An account owns API keys, files and conversions. Make one to get a key.</Empty>
  );
  return (
    <>
      <Heading title="Accounts">
        <Search label="Name or id" params={params} onSearch={(text) => refine({ search: text })} />
        <FormAction label="New account" kind="primary" title="New account" submit="Create" act={create}>
          <Field label="Name">
            <input name="name" required maxLength={200} />
          </Field>
          <TierField tier="PRO" />
        </FormAction>
      </Heading>
      <Loaded query={query}>
        {({ accounts }) => (
          <PagedTable columns={COLUMNS} page={accounts} params={params}>
            {empty}
          </PagedTable>
        )}
      </Loaded>
    </>
  );
}

/** Its tier, unless that no longer matters. */
export function Standing({ tier, erasureStartedAt }: OwnerFragment): VNode {
  if (erasureStartedAt) return <Badge tone="bad">Half erased</Badge>;
  return <Badge tone={tier === 'FREE' ? 'plain' : 'busy'}>{words(tier)}</Badge>;
}

export function TierField({ tier }: { tier: Tier }): VNode {
  return (
    <fieldset class="row">
      <legend>Tier</legend>
      {TIERS.map((each) => (
        <label key={each} class="inline">
          <input type="radio" name="tier" value={each} defaultChecked={each === tier} /> {words(each)}
        </label>
      ))}
    </fieldset>
  );
}

export function tierIn(form: FormData): Tier {
  return oneOf(TIERS, textIn(form, 'tier')) ?? 'FREE';
}
