import type { ComponentChildren, VNode } from 'preact';
import type { PagingFragment } from '../operations.generated.ts';
import { cursorsIn, hrefWith, type Params } from '../route.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `text` is for users' text, which may be long. */
  kind?: 'number' | 'text' | 'actions';
}

export function Table<Row extends { id: string }>({ columns, rows }: { columns: Column<Row>[]; rows: Row[] }): VNode {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} scope="col" class={kind}>
                <span>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} class={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** One page of a long list. The children stand in for an empty one. */
export function PagedTable<Row extends { id: string }>(props: {
  columns: Column<Row>[];
  page: { nodes: Row[]; pageInfo: PagingFragment };
  params: Params;
  children: ComponentChildren;
}): VNode {
  const { nodes, pageInfo } = props.page;
  const cursors = cursorsIn(props.params);
  const pager = <Pager cursors={cursors} {...pageInfo} />;
  return (
    <>
      {cursors.length > 0 && pager}
      {nodes.length > 0 ? <Table columns={props.columns} rows={nodes} /> : props.children}
      {(cursors.length > 0 || pageInfo.hasNextPage) && pager}
    </>
  );
}

function Pager({ cursors, hasNextPage, endCursor }: PagingFragment & { cursors: string[] }): VNode {
  const link = (label: string, to: unknown[]): VNode => (
    <a class="button" href={hrefWith({ after: to.join('.') })}>
      {label}
    </a>
  );
  return (
    <nav class="row pager" aria-label="Pages">
      <span class="muted">Page {cursors.length + 1}</span>
      {cursors.length > 1 && link('Newest', [])}
      {cursors.length > 0 && link('Newer', cursors.slice(0, -1))}
      {hasNextPage && link('Older', [...cursors, endCursor])}
    </nav>
  );
}
