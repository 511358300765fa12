import type { VNode } from 'preact';
import { call } from '../client.tsx';
import type { OwnerFragment } from '../operations.generated.ts';
import { FormAction } from '../parts/actions.tsx';
import { Field, textIn } from '../parts/fields.tsx';
import { Empty, Heading, Loaded, Notice } from '../parts/page.tsx';
import { Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { go, href } from '../route.tsx';
import { Standing, TierField, tierIn } from './accounts.tsx';
import { Keys } from './keys.tsx';
import { Usage } from './usage.tsx';
import { Webhooks } from './webhooks.tsx';

export function Account({ id }: { id: string }): VNode {
  const query = useQuery('Account', { id });
  const account = query.data?.account;
  const setTier = async (form: FormData): Promise<void> => {
    if (tierIn(form) !== account?.tier) await call('SetAccountTier', { id, tier: tierIn(form) });
    query.refresh();
  };
  return (
    <>
      <Heading title={account?.name ?? 'Account'}>
        {account && (
          <>
            <Standing {...account} />
            <a class="button" href={href('pipelines', { accountId: id })}>
              Pipelines
            </a>
            <a class="button" href={href('audit', { accountId: id })}>
              Audit log
            </a>
            <FormAction label="Change tier" title="Change the tier" submit="Save" act={setTier}>
              <TierField tier={account.tier} />
              <p class="muted">The keys of a free account are refused, unless the installation allows the free tier.</p>
            </FormAction>
            <Erase {...account} onEnd={query.refresh} />
          </>
        )}
      </Heading>
      <Loaded query={query}>
        {({ webhooks }) =>
          account ? (
            <>
              <Summary {...account} />
              <Usage {...account} />
              <Keys accountId={id} keys={account.apiKeys} onChange={query.refresh} />
              {webhooks.nodes.length > 0 && <Webhooks webhooks={webhooks.nodes} />}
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

function Summary({ id, createdAt, erasureStartedAt }: OwnerFragment): VNode {
  return (
    <>
      <p class="muted subtitle">
        <code>{id}</code>, created <Time at={createdAt} />
      </p>
      {erasureStartedAt && (
        <Notice tone="waiting">
          Its erasure began on <Time at={erasureStartedAt} /> and has not ended. Its keys are revoked, and some of its
          data remains. Erase it again to finish.
        </Notice>
      )}
    </>
  );
}

function Erase({ id, name, onEnd }: OwnerFragment & { onEnd: () => void }): VNode {
  const erase = async (form: FormData): Promise<void> => {
    if (![asSeen(name), id].includes(asSeen(textIn(form, 'name'))))
      throw new Error('That is not the name of this account.');
    const page = location.hash;
    await call('EraseAccount', { id }).finally(onEnd);
    // It takes a while, and the operator may have moved on.
    if (location.hash === page) go('accounts');
  };
  return (
    <FormAction label="Erase" kind="danger" title="Erase this account?" submit="Erase it" act={erase}>
      <p>
        This removes{' '}
        <b>
          <bdi>{name}</bdi>
        </b>{' '}
        (<code>{id}</code>) with all its keys, files and conversions. It cannot be undone.
      </p>
      <Field label="Type its name or its id to confirm">
        <input name="name" required autocomplete="off" />
      </Field>
    </FormAction>
  );
}

/** Texts that look alike on a page become the same. */
function asSeen(text: string): string {
  return text.normalize().replaceAll(/\s+/g, ' ');
}
