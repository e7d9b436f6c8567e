import type { ApiError } from '../errors.ts';

export interface Reply {
  status: number;
  /** Bytes go as they are; anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export function refusal({ status, message, errors }: Pick<ApiError, 'status' | 'message'> & Partial<ApiError>): Reply {
  return { status, body: { message, errors, documentation_url: 'https://docs.github.com/rest', status: `${status}` } };
}
