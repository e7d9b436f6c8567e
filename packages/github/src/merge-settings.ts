import * as v from 'valibot';
import type { GitHub } from './client.ts';
import { ifVisible, needing } from './errors.ts';

const MERGE_METHODS = ['merge', 'squash', 'rebase'] as const;
export type MergeMethod = (typeof MERGE_METHODS)[number];

/** What the repository's settings and a branch's rules, classic or from rulesets, say about merging into it. */
export interface MergeSettings {
  autoMergeAllowed: boolean;
  methods: MergeMethod[];
  requiredChecks: string[];
}

const QUERY = `query ($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) {
    autoMergeAllowed
    mergeCommitAllowed
    squashMergeAllowed
    rebaseMergeAllowed
  }
}`;

const answerSchema = v.object({
  repository: v.object({
    autoMergeAllowed: v.boolean(),
    mergeCommitAllowed: v.boolean(),
    squashMergeAllowed: v.boolean(),
    rebaseMergeAllowed: v.boolean(),
  }),
});

const ruleSchema = v.object({
  type: v.string(),
  parameters: v.optional(
    v.object({
      required_status_checks: v.optional(v.array(v.object({ context: v.string() }))),
      allowed_merge_methods: v.optional(v.array(v.string())),
    }),
  ),
});

type Rule = v.InferOutput<typeof ruleSchema>;

/** Needs no administration rights, which a workflow's token cannot have. */
export async function readMergeSettings(github: GitHub, branch: string): Promise<MergeSettings> {
  const [{ repository }, classic, rules] = await Promise.all([
    github.query(QUERY, github.repository, answerSchema),
    needing('contents: read', github.octokit.rest.repos.getBranch({ ...github.repository, branch })),
    readRules(github, branch),
  ]);
  const allowed = {
    merge: repository.mergeCommitAllowed && !rules.some(({ type }) => type === 'required_linear_history'),
    squash: repository.squashMergeAllowed,
    rebase: repository.rebaseMergeAllowed,
  };
  const classicChecks = classic.data.protection.required_status_checks;
  return {
    autoMergeAllowed: repository.autoMergeAllowed,
    methods: MERGE_METHODS.filter(
      (method) =>
        allowed[method] && rules.every((rule) => rule.parameters?.allowed_merge_methods?.includes(method) ?? true),
    ),
    requiredChecks: [
      ...(classicChecks && classicChecks.enforcement_level !== 'off' ? classicChecks.contexts : []),
      ...rules.flatMap((rule) => rule.parameters?.required_status_checks ?? []).map(({ context }) => context),
    ],
  };
}

export async function defaultBranch(github: GitHub): Promise<string> {
  return (await github.octokit.rest.repos.get({ ...github.repository })).data.default_branch;
}

/** The `base` of a pull request can be older than this. */
export async function branchTip({ octokit, repository }: GitHub, branch: string): Promise<string> {
  return (await needing('contents: read', octokit.rest.repos.getBranch({ ...repository, branch }))).data.commit.sha;
}

async function readRules({ octokit, repository }: GitHub, branch: string): Promise<Rule[]> {
  const rules = octokit.paginate(octokit.rest.repos.getBranchRules, { ...repository, branch, per_page: 100 });
  // Older Enterprise Servers have no rulesets, and neither has a private repository on a free plan.
  return v.parse(v.array(ruleSchema), (await ifVisible(rules)) ?? []);
}
