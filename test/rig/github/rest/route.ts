import * as v from 'valibot';
import { ApiError } from '../errors.ts';
import type { Context } from '../http/gateway.ts';
import type { Reply } from '../http/reply.ts';

/** Handlers by `METHOD /path`. `~` is the repository, `{name}` one segment, and `{name*}` any number of them. */
export type Routes = Record<string, (context: Context, ...params: string[]) => Reply>;

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const created = (body: unknown): Reply => ({ status: 201, body });
export const NO_CONTENT: Reply = { status: 204 };

export function bodyOf<T extends v.ObjectEntries>({ call }: Context, entries: T) {
  const result = v.safeParse(v.object(entries), call.body);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new ApiError(422, `Invalid request.\n\nFor 'properties/${v.getDotPath(issue)}', ${issue.message}.`);
}

/** One page of a list, with its Link header. */
export function page<T>({ call, request }: Context, items: T[], shape: (item: T) => unknown): Reply {
  const size = Math.min(Number(call.query.per_page) || 30, 100);
  const current = Number(call.query.page) || 1;
  const last = Math.ceil(items.length / size);
  const links = Object.entries({
    ...(current > 1 && { prev: current - 1, first: 1 }),
    ...(current < last && { next: current + 1, last }),
  }).map(([relation, number]) => {
    const url = new URL(request.url);
    url.searchParams.set('page', `${number}`);
    return `<${url.href}>; rel="${relation}"`;
  });
  const body = items.slice((current - 1) * size, current * size).map((item) => shape(item));
  return { status: 200, body, headers: links.length > 0 ? { link: links.join(', ') } : {} };
}
