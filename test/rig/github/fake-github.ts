import { checkout, type CheckoutOptions } from './git/checkout.ts';
import type { Files } from './git/objects.ts';
import type { Fault } from './http/faults.ts';
import { Gateway, type CallLog, type Hook } from './http/gateway.ts';
import { serve, type Server } from './http/server.ts';
import type { Permissions, Role, TeamOptions } from './model/accounts.ts';
import { commit, headBranch, moveBranch, synchronize, type CommitOptions } from './model/branches.ts';
import { addStatus, setCheck, type CheckOptions, type StatusOptions } from './model/checks.ts';
import { Hub, type HubOptions } from './model/hub.ts';
import { addComment, editIssue, openIssue, type IssueEdit } from './model/issues.ts';
import { dequeue, disableAutoMerge, merge, runMergeQueue, settle } from './model/merging.ts';
import { addReview, openPullRequest, type PullRequestOptions } from './model/pulls.ts';
import type { Issue, Merge, MergeMethod, MergeState, Protection, PullRequest, Settings } from './model/records.ts';
import { mergeState } from './model/requirements.ts';
import { commentJson } from './rest/comments.ts';
import { issueJson, pullRequestEvent } from './rest/shapes.ts';

export { FakeClock } from './clock.ts';
export type { Call } from './http/gateway.ts';
export type { Fault, Files, Issue, Permissions, Protection, PullRequest, Settings };

export interface StartOptions extends HubOptions {
  /** The first commit on `main`. */
  files?: Files;
  /** Enforce GitHub's rate limits, on the clock. Limits of size are always enforced. */
  limits?: boolean;
}

/** An issue or pull request, or its number. */
type Numbered = number | { number: number };

/**
 * A stateful stand-in for GitHub with one repository, backed by real git objects.
 *
 * Its methods play the people around the product: they are synchronous, need no permission and leave no trace in
 * `calls`. They act as `maintainer` unless told otherwise, but as Renovate on `renovate/*` branches.
 * The issues and pull requests they return are live records: read them again after a run.
 */
export class FakeGitHub {
  readonly repository: string;
  /** REST and GraphQL on loopback, also under `/api/v3` and `/api/graphql`. */
  readonly url: string;
  /** A `file://` address to fetch from: branches, `refs/pull/N/{head,merge}` or any SHA. It takes no pushes. */
  readonly cloneUrl: string;
  /** The same API with no socket. The address's host is ignored. */
  readonly fetch: typeof fetch;
  /** Every request so far: an array, with `writes()`, `unknown()` and `reset()`. */
  readonly calls: CallLog;
  /** Of github-actions[bot], steadystate[bot], renovate[bot], an admin, and a user with no access. */
  readonly tokens: Record<'workflow' | 'app' | 'renovate' | 'maintainer' | 'outsider', string>;
  readonly #hub: Hub;
  readonly #gateway: Gateway;
  readonly #server: Server;

  static async start(options: StartOptions = {}): Promise<FakeGitHub> {
    const hub = new Hub(options);
    commit(hub, { files: options.files ?? { 'README.md': '# Infrastructure\n' }, message: 'Initial commit' });
    const gateway = new Gateway(hub, options.limits ?? false);
    return new FakeGitHub(hub, gateway, await serve(gateway));
  }

  private constructor(hub: Hub, gateway: Gateway, server: Server) {
    this.#hub = hub;
    this.#gateway = gateway;
    this.#server = server;
    this.url = hub.url = server.url;
    this.repository = hub.repository;
    this.cloneUrl = hub.git.url;
    this.fetch = gateway.fetch;
    this.calls = gateway.calls;
    this.tokens = {
      workflow: this.token('github-actions[bot]'),
      app: this.token('steadystate[bot]'),
      renovate: this.token('renovate[bot]'),
      maintainer: this.token('maintainer'),
      outsider: this.token('outsider'),
    };
  }

  /** Closes the socket, and removes the repository and every checkout that was not given a directory. */
  async stop(): Promise<void> {
    await this.#server.close();
    this.#hub.git.remove();
  }

  // Accounts and settings

  /** Adds a user (a bot, if the login ends in `[bot]`) or changes one's role. Returns a token of theirs. */
  addUser(login: string, role: Role = 'write', email?: string): string {
    this.#hub.accounts.add(login, role, email);
    return this.token(login);
  }

  /** Adds `@acme/SLUG`. Members that do not exist yet become users with the team's access. */
  addTeam(slug: string, members: string[], options: TeamOptions = {}): void {
    this.#hub.accounts.addTeam(slug, members, options);
  }

  /** A person's token as `gh auth token` gives it. */
  cliToken(login = 'maintainer'): string {
    return this.#hub.accounts.issueOAuthToken(login);
  }

  /** A new token. Given `permissions`, it has only those, as with a workflow's `permissions:` block. */
  token(login: string, permissions?: Permissions): string {
    return this.#hub.accounts.issueToken(login, permissions);
  }

  /** Leaves `tokens.workflow` with only these permissions. It starts with all that a workflow can have. */
  setWorkflowPermissions(permissions: Permissions): void {
    this.#hub.accounts.issueToken('github-actions[bot]', permissions, this.tokens.workflow);
  }

  /** Changes repository settings. At first all merge methods, auto-merge, issues and Actions' approvals are on. */
  configure(settings: Partial<Settings>): void {
    Object.assign(this.#hub.settings, settings);
  }

  /** Replaces the rules of `main`; `undefined` lifts them. */
  protect(protection: Protection | undefined): void {
    this.#hub.protection = protection;
    settle(this.#hub);
  }

  // Git

  /** Commits to a branch (default `main`), creating it if need be. Returns the SHA. */
  commit(options: CommitOptions): string {
    return this.#settled(commit(this.#hub, options));
  }

  /** Commits to a pull request's branch. With `force`, as Renovate rebases: one fresh commit on the base. */
  push(pull: Numbered, files: Files, options: Omit<CommitOptions, 'branch' | 'files'> = {}): string {
    const record = this.pullRequest(pull);
    return this.commit({ branch: headBranch(record), from: record.base, files, ...options });
  }

  /** Force-pushes a pull request's branch to a commit that it had before. */
  pushBack(pull: Numbered, sha: string, as = 'maintainer'): void {
    this.#settled(moveBranch(this.#hub, headBranch(this.pullRequest(pull)), sha, as));
  }

  /** Starts a branch at the tip of another. */
  copyBranch(from: string, branch: string): void {
    this.#hub.git.setRef(`refs/heads/${branch}`, this.sha(from));
  }

  /** The full names of the refs that start so. */
  refs(start = 'refs/heads/'): string[] {
    return this.#hub.git.refsUnder(start);
  }

  deleteRef(ref: string): void {
    this.#hub.git.deleteRef(ref);
  }

  /** The commit that a branch, `refs/pull/N/merge` or the like points to. */
  sha(ref = 'main'): string {
    return this.#hub.git.commit(ref).sha;
  }

  /** A file's text at a branch, ref or SHA; `undefined` if it is not there. */
  readFile(path: string, ref = 'main'): string | undefined {
    return this.#hub.git.read(ref, path)?.toString();
  }

  /** A pull request's commits, oldest first. */
  commits(pull: Numbered) {
    const { baseSha, headSha } = this.pullRequest(pull);
    return this.#hub.git.commitsBetween(baseSha, headSha);
  }

  /** Checks out a pull request (its test merge) or a branch as actions/checkout does. Returns the directory. */
  checkout(target: Numbered | string = 'main', options: CheckoutOptions = {}): string {
    if (typeof target === 'string') return checkout(this.#hub.git, `refs/heads/${target}`, options);
    return checkout(this.#hub.git, `refs/pull/${this.pullRequest(target).number}/${options.ref ?? 'merge'}`, options);
  }

  // Pull requests

  /** Opens a pull request, by default Renovate's, first committing `files` to its branch. */
  openPullRequest(options: PullRequestOptions): PullRequest {
    return openPullRequest(this.#hub, options);
  }

  /** Oldest first; open and closed unless `state` is given. */
  pullRequests(state?: PullRequest['state']): PullRequest[] {
    return this.#hub.pulls.filter((pull) => !state || pull.state === state);
  }

  pullRequest(pull: Numbered): PullRequest {
    return this.#hub.pull(numberOf(pull));
  }

  /** Its checks stay, since they belong to the head. */
  changeBase(pull: Numbered, base: string): void {
    this.#settled(synchronize(this.#hub, Object.assign(this.pullRequest(pull), { base })));
  }

  /** The payload of a `pull_request` event, as of now. */
  pullRequestEvent(pull: Numbered, action = 'synchronize') {
    return pullRequestEvent(this.#hub, this.pullRequest(pull), action);
  }

  approve(pull: Numbered, as = 'maintainer', sha?: string): void {
    this.#settled(addReview(this.#hub, this.pullRequest(pull), as, { state: 'APPROVED', sha }));
  }

  requestChanges(pull: Numbered, as = 'maintainer'): void {
    addReview(this.#hub, this.pullRequest(pull), as, { state: 'CHANGES_REQUESTED' });
  }

  /** Adds a check run to a pull request's head or a SHA, or updates the one of that name and workflow run. Returns its id. */
  setCheck(target: Numbered | string, check: CheckOptions): number {
    return this.#settled(setCheck(this.#hub, this.#shaOf(target), check)).id;
  }

  addStatus(target: Numbered | string, status: StatusOptions, as = 'maintainer'): void {
    this.#settled(addStatus(this.#hub, this.#shaOf(target), as, status));
  }

  /** Turns auto-merge on with no questions asked, as if an earlier run had. */
  enableAutoMerge(pull: Numbered, as = 'steadystate[bot]', method: MergeMethod = 'MERGE'): void {
    this.pullRequest(pull).autoMerge = { by: as, method, at: this.#hub.now() };
    settle(this.#hub);
  }

  /** Turns auto-merge off, by hand or else as GitHub may when the base moves, and returns the payload of the event. */
  disableAutoMerge(pull: Numbered, as?: string) {
    disableAutoMerge(this.pullRequest(pull), as ?? 'maintainer', as ? undefined : 'base_modified');
    const reason = as ? 'Manually disabled by user' : 'Base branch was modified';
    return { ...this.pullRequestEvent(pull, 'auto_merge_disabled'), reason };
  }

  /** Presses "Remove from queue". */
  dequeue(pull: Numbered, as = 'maintainer'): void {
    dequeue(this.pullRequest(pull), as);
  }

  /** The next `times` tries to enable auto-merge are refused for an "unstable status", whatever the checks say. */
  delayAutoMerge(pull: Numbered, times: number): void {
    this.pullRequest(pull).unstableRefusals = times;
  }

  /** Presses "Approve workflows to run", which a push by the workflow's token waits for. */
  approveRuns(pull: Numbered): void {
    this.#hub.unapproved.delete(this.pullRequest(pull).headSha);
  }

  /** Presses the merge button; throws if the branch's rules forbid it. */
  merge(pull: Numbered, as = 'maintainer', method: MergeMethod = 'MERGE'): void {
    this.#settled(merge(this.#hub, this.pullRequest(pull), { by: as, method }));
  }

  /** The payload of a `merge_group` event for a pull request at the front of the queue. Its branch can be checked out. */
  mergeGroupEvent(pull: Numbered) {
    const { number, base, baseSha, mergeSha } = this.pullRequest(pull);
    const ref = `refs/heads/gh-readonly-queue/${base}/pr-${number}-${baseSha}`;
    this.#hub.git.setRef(ref, mergeSha!);
    const group = { head_sha: mergeSha!, head_ref: ref, base_sha: baseSha, base_ref: `refs/heads/${base}` };
    return { action: 'checks_requested', merge_group: group };
  }

  /** Merges what waits in the merge queue. Until this is called, entries stay queued. */
  runMergeQueue(): void {
    runMergeQueue(this.#hub);
  }

  mergeState(pull: Numbered): MergeState {
    return mergeState(this.#hub, this.pullRequest(pull));
  }

  /** The next `reads` API reads of its mergeability answer `UNKNOWN` (GraphQL) or `null` (REST). */
  delayMergeability(pull: Numbered, reads: number): void {
    this.pullRequest(pull).unknownReads = reads;
  }

  /** Every merge so far, each with the head that it merged. */
  get merges(): Merge[] {
    return this.#hub.merges;
  }

  // Issues. `edit`, `close`, `reopen`, `label`, `assign` and `comment` take pull requests too.

  openIssue(issue: IssueEdit & { title: string }, as = 'maintainer'): Issue {
    return openIssue(this.#hub, as, issue);
  }

  issue(issue: Numbered): Issue {
    return this.#hub.issue(numberOf(issue));
  }

  /** Issues, without pull requests, oldest first; open and closed unless `state` is given. */
  issues({ state, label }: { state?: Issue['state']; label?: string } = {}): Issue[] {
    return this.#hub.issues.filter(
      (issue) =>
        issue.kind === 'issue' && (!state || issue.state === state) && (!label || issue.labels.includes(label)),
    );
  }

  edit(issue: Numbered, edit: IssueEdit, as = 'maintainer'): void {
    editIssue(this.#hub, this.issue(issue), as, edit);
  }

  close(issue: Numbered, reason: Issue['stateReason'] = 'completed', as = 'maintainer'): void {
    this.edit(issue, { state: 'closed', stateReason: reason }, as);
  }

  reopen(issue: Numbered, as = 'maintainer'): void {
    this.edit(issue, { state: 'open' }, as);
  }

  label(issue: Numbered, ...labels: string[]): void {
    this.edit(issue, { labels: [...this.issue(issue).labels, ...labels] });
  }

  assign(issue: Numbered, ...logins: string[]): void {
    this.edit(issue, { assignees: [...this.issue(issue).assignees, ...logins] });
  }

  /** Returns the payload of its `issue_comment` event. */
  comment(issue: Numbered, body: string, as = 'maintainer') {
    const record = this.issue(issue);
    const comment = commentJson(this.#hub, record, addComment(this.#hub, record, as, body));
    return { action: 'created', issue: issueJson(this.#hub, record), comment };
  }

  // Trouble. Each returns a function that ends it.

  /** Makes requests fail: `{ kind: 'error-after', when: /POST .*issues$/ }`, or `{ rate: 0.1, seed: 7 }`. */
  fail(fault: Fault): () => void {
    return this.#gateway.faults.add(fault);
  }

  /** Runs before each request is handled. If it throws, `fetch` rejects and a socket is dropped. */
  beforeRequest(hook: Hook): () => void {
    return this.#gateway.hook('before', hook);
  }

  /** Runs once a request has had its effect, before the answer leaves. It may throw too. */
  afterRequest(hook: Hook): () => void {
    return this.#gateway.hook('after', hook);
  }

  #shaOf(target: Numbered | string): string {
    return typeof target === 'string' ? this.sha(target) : this.pullRequest(target).headSha;
  }

  #settled<T>(result: T): T {
    settle(this.#hub);
    return result;
  }
}

function numberOf(target: Numbered): number {
  return typeof target === 'number' ? target : target.number;
}
