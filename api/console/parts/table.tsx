import type { ComponentChildren, VNode } from 'preact';
import type { PagingFragment } from '../operations.generated.ts';
import { hrefWith } from '../route.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `text` is for users' text, which may be long. */
  kind?: 'number' | 'text' | 'actions';
}

export function Table<Row>(props: { columns: Column<Row>[]; rows: Row[]; keyOf: (row: Row) => string }): VNode {
  const { columns, rows, keyOf } = props;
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
            <tr key={keyOf(row)}>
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

export function Pager({ pageInfo, after }: { pageInfo: PagingFragment; after?: string }): VNode | null {
  if (!after && !pageInfo.hasNextPage) return null;
  return (
    <nav class="row pager" aria-label="Pages">
      {after && (
        <a class="button" href={hrefWith({})}>
          Newest
        </a>
      )}
      {pageInfo.hasNextPage && (
        <a class="button" href={hrefWith({ after: pageInfo.endCursor ?? undefined })}>
          Older
        </a>
      )}
    </nav>
  );
}
