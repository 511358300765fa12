import type { VNode } from 'preact';
import { oneOf, SENDING_STATUSES } from '../choices.tsx';
import { words } from '../format.tsx';
import type { ExportsQuery } from '../operations.generated.ts';
import { Segments } from '../parts/fields.tsx';
import { Empty, Heading, Loaded } from '../parts/page.tsx';
import { type Column, PagedTable } from '../parts/table.tsx';
import { Sending, Status } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { cursorIn, type Params } from '../route.tsx';
import { ACCOUNT, FILE, QUEUED } from './conversions.tsx';

const COLUMNS: Column<ExportsQuery['exports']['nodes'][number]>[] = [
  FILE,
  ACCOUNT,
  QUEUED,
  { title: 'Conversion', cell: ({ status }) => <Status status={status} /> },
  { title: 'Export', cell: (conversion) => conversion.export && <Sending {...conversion.export} /> },
];

export function Exports({ params }: { params: Params }): VNode {
  const status = oneOf(SENDING_STATUSES, params.status) ?? 'FAILED';
  const query = useQuery('Exports', { status, after: cursorIn(params) }, 5);
  return (
    <>
      <Heading title="Exports">
        <Segments label="Status" name="status" values={SENDING_STATUSES} chosen={status} />
      </Heading>
      <Loaded query={query}>
        {({ exports }) => (
          <PagedTable columns={COLUMNS} page={exports} params={params}>
            <Empty title={`No ${words(status).toLowerCase()} exports`}>
              An export sends an output to an address that its owner named.
            </Empty>
          </PagedTable>
        )}
      </Loaded>
    </>
  );
}
