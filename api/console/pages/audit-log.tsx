import type { VNode } from 'preact';
import type { EntryFragment } from '../operations.generated.ts';
import { Chip } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { type Column, Pager, Table } from '../parts/table.tsx';
import { AccountLink, ConversionLink, pairs, Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import type { Params } from '../route.tsx';

const COLUMNS: Column<EntryFragment>[] = [
  { title: 'When', cell: ({ at }) => <Time at={at} /> },
  {
    title: 'Action',
    cell: ({ action, actor }) => (
      <>
        <b>{action}</b>
        <small>by {actor}</small>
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
    cell: ({ action, subject }) =>
      action.startsWith('conversion.') ? <ConversionLink id={subject} /> : <code>{subject}</code>,
  },
  { title: 'Details', cell: ({ details }) => <small class="prose">{pairs(details)}</small> },
];

export function AuditLog({ params: { accountId, after } }: { params: Params }): VNode {
  const query = useQuery('AuditLog', { accountId, after });
  return (
    <>
      <Heading title="Audit log">
        <Chip label="Account" name="accountId" value={accountId} />
      </Heading>
      <Loaded query={query}>
        {({ auditLog: { nodes, pageInfo } }) => (
          <>
            {nodes.length > 0 ? (
              <Table columns={COLUMNS} rows={nodes} keyOf={({ id }) => id} />
            ) : (
              <Empty title="No entries">
                Every change that an operator makes is listed here, and every quarantined upload.
              </Empty>
            )}
            <Pager pageInfo={pageInfo} after={after} />
          </>
        )}
      </Loaded>
    </>
  );
}
