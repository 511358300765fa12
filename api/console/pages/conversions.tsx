import type { VNode } from 'preact';
import { ERROR_CODES, oneOf, STATUSES, WORKER_TYPES } from '../choices.tsx';
import { span, words } from '../format.tsx';
import type { SummaryFragment } from '../operations.generated.ts';
import { Chip, Filter, Search } from '../parts/fields.tsx';
import { Empty, Heading, Live, Loaded } from '../parts/page.tsx';
import { type Column, Pager, Table } from '../parts/table.tsx';
import { AccountLink, Status, Time } from '../parts/values.tsx';
import { useChanges, useQuery } from '../queries.tsx';
import { go, href, type Params, refine } from '../route.tsx';

const COLUMNS: Column<SummaryFragment>[] = [
  {
    title: 'File',
    kind: 'text',
    cell: ({ id, input }) => (
      <a href={href(`conversions/${id}`)} title={input.name}>
        <bdi>{input.name}</bdi>
      </a>
    ),
  },
  { title: 'To', cell: ({ targetFormat }) => <code>{targetFormat}</code> },
  { title: 'Status', cell: (conversion) => <Standing {...conversion} /> },
  { title: 'Worker', cell: ({ className }) => words(className) },
  {
    title: 'Account',
    kind: 'text',
    cell: ({ accountId, account }) => <AccountLink id={accountId} account={account} />,
  },
  { title: 'Queued', cell: ({ queuedAt }) => <Time at={queuedAt} /> },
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
  const { accountId, className, bulkId, since, until, after } = params;
  const filters = {
    status: oneOf(STATUSES, params.status),
    workerType: oneOf(WORKER_TYPES, params.workerType),
    errorCode: oneOf(ERROR_CODES, params.errorCode),
    accountId,
    className,
    bulkId,
    since,
    until,
    after,
  };
  const query = useQuery('Conversions', filters);
  const isLive = useChanges({ accountId }, query.refresh);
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
        <Search label="Conversion, account or bulk id" onSearch={openId} />
      </Heading>
      <div class="row">
        <Filter label="Status" name="status" values={STATUSES} params={params} />
        <Filter label="Worker" name="workerType" values={WORKER_TYPES} params={params} />
        <Filter label="Error" name="errorCode" values={ERROR_CODES} params={params} />
        <TimeFilter label="From" name="since" time={since} />
        <TimeFilter label="Before" name="until" time={until} />
        <Chip label="Account" name="accountId" value={accountId} />
        <Chip label="Class" name="className" value={className} />
        <Chip label="Bulk" name="bulkId" value={bulkId} />
      </div>
      <Loaded query={query}>
        {({ conversions: { nodes, pageInfo } }) => (
          <>
            {nodes.length > 0 ? <Table columns={COLUMNS} rows={nodes} keyOf={({ id }) => id} /> : empty}
            <Pager pageInfo={pageInfo} after={after} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Standing({ status, waitingReason, errorCode, progress }: SummaryFragment): VNode {
  const why = waitingReason ?? errorCode;
  return (
    <span class="standing">
      <Status status={status} />
      {why && <span class="muted">{words(why)}</span>}
      {status === 'PROCESSING' && <progress class="busy" max={100} value={progress} aria-label="Progress" />}
    </span>
  );
}

/** The field is in local time and the address in UTC, so that a shared link means the same everywhere. */
function TimeFilter({ label, name, time = '' }: { label: string; name: string; time?: string }): VNode {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);
  return (
    <label class="inline">
      {label}
      <input
        type="datetime-local"
        defaultValue={local ?? ''}
        onChange={(event) => refine({ [name]: new Date(event.currentTarget.value).toJSON() })}
      />
    </label>
  );
}

function openId(id: string): void {
  if (id.startsWith('acc-')) refine({ accountId: id });
  else if (id.startsWith('blk-')) refine({ bulkId: id });
  else if (id) go(`conversions/${encodeURIComponent(id)}`);
}
