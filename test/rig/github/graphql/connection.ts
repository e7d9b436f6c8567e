import { ApiError } from '../errors.ts';

export interface PageArguments {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

/** A page of a list. As on GitHub, the size must be given and at most 100, unless only the count is read. */
export function connection<T>(items: T[], { first, last, after, before }: PageArguments, node: (item: T) => unknown) {
  const size = first ?? last;
  if (size && size > 100) {
    const message = `Requesting ${size} records on the connection exceeds the \`${first ? 'first' : 'last'}\` limit of 100 records.`;
    throw new ApiError(422, message, { type: 'EXCESSIVE_PAGINATION' });
  }
  const [from, to] = [after ? Number(atob(after)) : 0, before ? Number(atob(before)) - 1 : items.length];
  const start = last ? Math.max(from, to - last) : from;
  const end = first ? Math.min(to, from + first) : to;
  const cursor = (index: number) => (start < end ? btoa(`${index + 1}`) : null);
  const nodes = () => {
    if (typeof size === 'number') return items.slice(start, end).map((item) => node(item));
    const message = 'You must provide a `first` or `last` value to properly paginate the connection.';
    throw new ApiError(422, message, { type: 'MISSING_PAGINATION_BOUNDARIES' });
  };
  return {
    totalCount: items.length,
    nodes,
    edges: () => nodes().map((item, index) => ({ node: item, cursor: cursor(start + index) })),
    pageInfo: {
      hasNextPage: end < items.length,
      hasPreviousPage: start > 0,
      startCursor: cursor(start),
      endCursor: cursor(end - 1),
    },
  };
}
