import { groupBy } from '#core/collections';
import type { GitHub } from '#github/client';
import { labelledReader, listIssues } from '#github/issues';
import { canonicalId } from '#terraform/states/ids';
import { isOfState, ISSUE_MARKER, type IssueRecord } from './records.ts';

/** A state's open issues for drift and for failed plans. */
export type IssuesOf = (state: string) => (IssueRecord & { number: number })[];

export async function readDriftIssues(github: GitHub, label: string): Promise<IssuesOf> {
  const marked = await labelledReader(github, ISSUE_MARKER, label)(await listIssues(github, [label], 'open'));
  const records = marked.map(({ post, data }) => ({ ...data, number: post.number }));
  const byState = groupBy(records.filter(isOfState), ({ key }) => canonicalId(key));
  return (state) => byState.get(canonicalId(state)) ?? [];
}
