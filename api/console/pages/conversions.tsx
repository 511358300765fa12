import type { VNode } from 'preact';
import { ERROR_CODES, oneOf, STATUSES, WORKER_TYPES } from '../choices.tsx';
import type { Variables } from '../client.tsx';
import { counted, span, words } from '../format.tsx';
import type { ConversionStatus, SummaryFragment } from '../operations.generated.ts';
import { Chip, Filter, Search, Segments, TimeFilter } from '../parts/fields.tsx';
import { Empty, Heading, Live, Loaded } from '../parts/page.tsx';
import { type Column, PagedTable } from '../parts/table.tsx';
import { AccountLink, Badge, Status, Time } from '../parts/values.tsx';
import { useChanges, useQuery } from '../queries.tsx';
import { cursorIn, go, href, hrefOfId, type Params } from '../route.tsx';

/** Each status by itself, and those that some figure counts together. */
const STATUS_CHOICES = new Map<string, ConversionStatus[]>([
  ...STATUSES.map((status): [string, ConversionStatus[]] => [status, [status]]),
  ['RUNNING', ['SCANNING', 'PROCESSING']],
  ['UNFINISHED', ['QUEUED', 'SCANNING', 'PROCESSING']],
  ['COMPLETED_OR_FAILED', ['COMPLETED', 'FAILED']],
]);

export const FILE: Column<SummaryFragment> = {
  title: 'File',
  kind: 'text',
  cell: ({ id, input }) => (
    <a href={href(`conversions/${id}`)} title={input.name}>
      <bdi>{input.name}</bdi>
    </a>
  ),
};
export const ACCOUNT: Column<SummaryFragment> = {
  title: 'Account',
  kind: 'text',
  cell: ({ accountId, account }) => <AccountLink id={accountId} account={account} />,
};
export const QUEUED: Column<SummaryFragment> = { title: 'Queued', cell: ({ queuedAt }) => <Time at={queuedAt} /> };
const FINISHED: Column<SummaryFragment> = {
  title: 'Finished',
  cell: ({ finishedAt }) => finishedAt && <Time at={finishedAt} />,
};

const columnsWith = (time: Column<SummaryFragment>): Column<SummaryFragment>[] => [
  FILE,
  { title: 'To', cell: ({ targetFormat }) => <code>{targetFormat}</code> },
  { title: 'Status', cell: (conversion) => <Standing {...conversion} /> },
  { title: 'Worker', cell: ({ className }) => words(className) },
  ACCOUNT,
  time,
  {
    title: 'Waited',
    kind: 'number',
    cell: ({ queuedAt, startedAt, finishedAt }) => span(queuedAt, startedAt ?? finishedAt),
  },
  {
    title: 'Ran',
    kind: 'number',
    cell: ({ startedAt, finishedAt }) => (startedAt ? span(startedAt, finishedAt) : '–'),
  },
];

export function Conversions({ params }: { params: Params }): VNode {
  const filters = filtersIn(params);
  const byFinish = params.time === 'FINISHED';
  const query = useQuery('Conversions', filters);
  const isLive = useChanges({ accountId: params.accountId }, query);
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty title="No conversion matches">
      <a href={href('conversions')}>Clear the filters</a>
    </Empty>
  ) : (
    <Empty title="No conversions yet">They appear here as soon as they are accepted.</Empty>
  );
  return (
    <>
      <Heading title="Conversions">
        <Live isLive={isLive} />
        <Search label="Conversion, request or other id" params={params} onSearch={openId} />
      </Heading>
      <div class="row">
        <Filter label="Status" name="status" values={[...STATUS_CHOICES.keys()]} params={params} />
        <Filter label="Worker" name="workerType" values={WORKER_TYPES} params={params} />
        <Filter label="Error" name="errorCode" values={ERROR_CODES} params={params} />
        <Chip label="Account" name="accountId" value={params.accountId} />
        <Chip label="Class" name="className" value={params.className} />
        <Chip label="Bulk" name="bulkId" value={params.bulkId} />
        <Chip label="Request" name="requestId" value={params.requestId} />
      </div>
      <div class="row">
        <Segments label="Time" name="time" values={['QUEUED', 'FINISHED']} chosen={byFinish ? 'FINISHED' : 'QUEUED'} />
        <TimeFilter label="from" name="since" params={params} />
        <TimeFilter label="before" name="until" params={params} />
      </div>
      <Loaded query={query}>
        {({ conversions }) => (
          <PagedTable columns={columnsWith(byFinish ? FINISHED : QUEUED)} page={conversions} params={params}>
            {empty}
          </PagedTable>
        )}
      </Loaded>
    </>
  );
}

function filtersIn(params: Params): Variables<'Conversions'> {
  const { accountId, className, bulkId, requestId, since, until } = params;
  const finished = { finishedSince: since ?? new Date(0).toISOString(), finishedUntil: until };
  return {
    statuses: STATUS_CHOICES.get(params.status ?? ''),
    workerType: oneOf(WORKER_TYPES, params.workerType),
    errorCode: oneOf(ERROR_CODES, params.errorCode),
    accountId,
    className,
    bulkId,
    requestId,
    ...(params.time === 'FINISHED' ? finished : { since, until }),
    after: cursorIn(params),
  };
}

function Standing({ status, waitingReason, errorCode, progress, warnings }: SummaryFragment): VNode {
  const why = waitingReason ?? errorCode;
  return (
    <span class="standing">
      <Status status={status} />
      {why && <span class="muted">{words(why)}</span>}
      {warnings.length > 0 && <Badge tone="waiting">{counted(warnings.length, 'warning')}</Badge>}
      {status === 'PROCESSING' && <progress class="busy" max={100} value={progress} aria-label="Progress" />}
    </span>
  );
}

/** Other filters are dropped, as they could hide what is looked for. A proxy's request id may have any shape. */
function openId(text: string): void {
  const id = text.toLowerCase();
  const page = hrefOfId(id);
  if (page) location.hash = page;
  else if (text) go('conversions', id.startsWith('acc-') ? { accountId: id } : { requestId: text });
}
