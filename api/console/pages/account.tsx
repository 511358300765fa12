import type { VNode } from 'preact';
import { call } from '../client.tsx';
import { bytes, count } from '../format.tsx';
import type { OwnerFragment } from '../operations.generated.ts';
import { FormAction } from '../parts/actions.tsx';
import { Field, textIn } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { Figure, Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { go, href } from '../route.tsx';
import { TierBadge, TierField, tierIn } from './accounts.tsx';
import { Keys } from './keys.tsx';

export function Account({ id }: { id: string }): VNode {
  const query = useQuery('Account', { id });
  const account = query.data?.account;
  const setTier = (form: FormData): Promise<void> =>
    call('SetAccountTier', { id, tier: tierIn(form) }).then(query.refresh);
  return (
    <>
      <Heading title={account?.name ?? 'Account'}>
        {account && (
          <>
            <TierBadge tier={account.tier} />
            <a class="button" href={href('audit', { accountId: id })}>
              Audit log
            </a>
            <FormAction label="Change tier" title="Change the tier" submit="Save" act={setTier}>
              <TierField tier={account.tier} />
              <p class="muted">The keys of a free account are refused, unless the installation allows the free tier.</p>
            </FormAction>
            <Erase {...account} />
          </>
        )}
      </Heading>
      <Loaded query={query}>
        {() =>
          account ? (
            <>
              <Usage {...account} />
              <Keys accountId={id} keys={account.apiKeys} onChange={query.refresh} />
            </>
          ) : (
            <Empty title="No such account">
              Nothing has the id <code>{id}</code>. It may have been erased.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Usage({ id, createdAt, usage }: OwnerFragment): VNode {
  const list = (status?: string): string => href('conversions', { accountId: id, status });
  return (
    <>
      <p class="muted subtitle">
        <code>{id}</code>, created <Time at={createdAt} />
      </p>
      <div class="figures">
        <Figure label="Conversions" value={count(usage.conversions)} link={list()} />
        <Figure label="Unfinished" value={count(usage.unfinished)} />
        <Figure label="Failed" value={count(usage.failed)} link={list('FAILED')} />
        <Figure label="Files" value={count(usage.files)} />
        <Figure label="Stored" value={bytes(usage.storedBytes)} />
      </div>
    </>
  );
}

function Erase({ id, name }: OwnerFragment): VNode {
  const erase = async (form: FormData): Promise<void> => {
    if (textIn(form, 'name') !== name) throw new Error('That is not the name of this account.');
    await call('EraseAccount', { id });
    go('accounts');
  };
  return (
    <FormAction label="Erase" kind="danger" title="Erase this account?" submit="Erase it" act={erase}>
      <p>
        This removes{' '}
        <b>
          <bdi>{name}</bdi>
        </b>{' '}
        with all its keys, files and conversions. It cannot be undone.
      </p>
      <Field label="Type its name to confirm">
        <input name="name" required autocomplete="off" />
      </Field>
    </FormAction>
  );
}
