import type { VNode } from 'preact';
import { oneOf, SENDING_STATUSES } from '../choices.tsx';
import { call } from '../client.tsx';
import type { SentFragment } from '../operations.generated.ts';
import { Action } from '../parts/actions.tsx';
import { Chip, Filter } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { type Column, PagedTable } from '../parts/table.tsx';
import { AccountLink, IdLink, Sending, Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { cursorIn, type Params } from '../route.tsx';

const COLUMNS: Column<SentFragment>[] = [
  {
    title: 'Event',
    cell: ({ id, event, subjectId }) => (
      <>
        <b title={id}>{event}</b>
        <small>
          <IdLink id={subjectId} />
        </small>
      </>
    ),
  },
  {
    title: 'To',
    kind: 'text',
    cell: ({ accountId, account, webhook }) => (
      <>
        <AccountLink id={accountId} account={account} />
        <small title={webhook?.origin}>{webhook?.origin ?? 'a removed webhook'}</small>
      </>
    ),
  },
  { title: 'Happened', cell: ({ occurredAt }) => <Time at={occurredAt} /> },
  { title: 'Status', cell: (delivery) => <Sending {...delivery} /> },
];

export function Deliveries({ params }: { params: Params }): VNode {
  const { accountId, webhookId } = params;
  const status = oneOf(SENDING_STATUSES, params.status);
  const query = useQuery('Deliveries', { accountId, webhookId, status, after: cursorIn(params) }, 3);
  const actions: Column<SentFragment> = {
    title: 'Actions',
    kind: 'actions',
    cell: ({ id, webhook }) => (
      <Action
        label="Send again"
        hindrance={webhook ? undefined : 'Its webhook was removed.'}
        act={() => call('RetryDelivery', { id }).then(query.refresh)}
      />
    ),
  };
  return (
    <>
      <Heading title="Deliveries">
        <Chip label="Account" name="accountId" value={accountId} />
        <Chip label="Webhook" name="webhookId" value={webhookId} />
        <Filter label="Status" name="status" values={SENDING_STATUSES} params={params} />
      </Heading>
      <Loaded query={query}>
        {({ deliveries }) => (
          <PagedTable columns={[...COLUMNS, actions]} page={deliveries} params={params}>
            <Empty title="No deliveries">Each event that is posted to an account's webhook is listed here.</Empty>
          </PagedTable>
        )}
      </Loaded>
    </>
  );
}
