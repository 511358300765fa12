import type { VNode } from 'preact';
import type { HookFragment } from '../operations.generated.ts';
import { Card } from '../parts/page.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Badge, Time } from '../parts/values.tsx';
import { href } from '../route.tsx';

const COLUMNS: Column<HookFragment>[] = [
  {
    title: 'Server',
    cell: ({ id, origin }) => (
      <>
        {origin}
        <small>
          <code>{id}</code>
        </small>
      </>
    ),
  },
  { title: 'Events', cell: ({ events }) => <small class="prose">{events.join(', ')}</small> },
  { title: 'State', cell: ({ enabled }) => <Badge tone={enabled ? 'good' : 'plain'}>{enabled ? 'On' : 'Off'}</Badge> },
  { title: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: ({ id }) => <a href={href('deliveries', { webhookId: id })}>Its deliveries</a>,
  },
];

export function Webhooks({ webhooks }: { webhooks: HookFragment[] }): VNode {
  return (
    <Card title="Webhooks">
      <Table columns={COLUMNS} rows={webhooks} />
    </Card>
  );
}
