import type { VNode } from 'preact';
import type { EntryFragment } from '../operations.generated.ts';
import { Chip } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { type Column, PagedTable } from '../parts/table.tsx';
import { AccountLink, IdLink, KeyName, pairs, Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { cursorIn, type Params } from '../route.tsx';

const COLUMNS: Column<EntryFragment>[] = [
  { title: 'When', cell: ({ at }) => <Time at={at} /> },
  {
    title: 'Action',
    cell: ({ action, actor, apiKey }) => (
      <>
        <b>{action}</b>
        <small>by {actor !== 'admin' && apiKey ? <KeyName {...apiKey} /> : actor}</small>
      </>
    ),
  },
  {
    title: 'Account',
    kind: 'text',
    cell: ({ accountId, account }) => accountId && <AccountLink id={accountId} account={account} />,
  },
  {
    title: 'Subject',
    cell: ({ actor, subject, apiKey }) => (
      <>
        {actor === 'admin' && apiKey && (
          <div>
            <KeyName {...apiKey} />
          </div>
        )}
        <IdLink id={subject} />
      </>
    ),
  },
  { title: 'Details', cell: ({ details }) => <small class="prose">{pairs(details)}</small> },
];

export function AuditLog({ params }: { params: Params }): VNode {
  const { accountId } = params;
  const query = useQuery('AuditLog', { accountId, after: cursorIn(params) });
  return (
    <>
      <Heading title="Audit log">
        <Chip label="Account" name="accountId" value={accountId} />
      </Heading>
      <Loaded query={query}>
        {({ auditLog }) => (
          <PagedTable columns={COLUMNS} page={auditLog} params={params}>
            <Empty title="No entries">
              Every change that an operator makes is listed here, and every quarantined upload.
            </Empty>
          </PagedTable>
        )}
      </Loaded>
    </>
  );
}
