import type { VNode } from 'preact';
import { oneOf, PIPELINE_STATUSES } from '../choices.tsx';
import { span } from '../format.tsx';
import type { PipelinesQuery } from '../operations.generated.ts';
import { Chip, Filter } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { type Column, PagedTable } from '../parts/table.tsx';
import { AccountLink, IdLink, Status, Time } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { cursorIn, type Params } from '../route.tsx';

const COLUMNS: Column<PipelinesQuery['pipelines']['nodes'][number]>[] = [
  { title: 'Id', cell: ({ id }) => <IdLink id={id} /> },
  { title: 'Reference', kind: 'text', cell: ({ reference }) => <bdi>{reference}</bdi> },
  { title: 'Status', cell: ({ status }) => <Status status={status} /> },
  {
    title: 'Steps done',
    cell: ({ steps }) => `${steps.filter(({ status }) => status === 'COMPLETED').length} of ${steps.length}`,
  },
  {
    title: 'Account',
    kind: 'text',
    cell: ({ accountId, account }) => <AccountLink id={accountId} account={account} />,
  },
  { title: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
  { title: 'Took', kind: 'number', cell: ({ createdAt, finishedAt }) => span(createdAt, finishedAt) },
];

export function Pipelines({ params }: { params: Params }): VNode {
  const { accountId } = params;
  const status = oneOf(PIPELINE_STATUSES, params.status);
  const query = useQuery('Pipelines', { accountId, status, after: cursorIn(params) }, 5);
  return (
    <>
      <Heading title="Pipelines">
        <Chip label="Account" name="accountId" value={accountId} />
        <Filter label="Status" name="status" values={PIPELINE_STATUSES} params={params} />
      </Heading>
      <Loaded query={query}>
        {({ pipelines }) => (
          <PagedTable columns={COLUMNS} page={pipelines} params={params}>
            <Empty title="No pipelines">In a pipeline, the outputs of conversions are the inputs of later ones.</Empty>
          </PagedTable>
        )}
      </Loaded>
    </>
  );
}
