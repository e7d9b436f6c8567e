import { getOctokit } from '@actions/github';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import * as v from 'valibot';
import type { Clock } from '#core/clock';
import type { JobContext } from '#core/job';
import { addressesIn } from './addresses.ts';
import { Allowance } from './allowance.ts';
import { asGitHubError, cutShort, GitHubError } from './errors.ts';
import type { Repository } from './repository.ts';

export type Octokit = ReturnType<typeof getOctokit>;

/** One token's access to one repository. Requests fail with a `GitHubError`. */
export interface GitHub {
  octokit: Octokit;
  repository: Repository;
  /** The repository's address in a browser. */
  webUrl: string;
  /** Whether the token is an App's or a workflow's, and no person's. */
  isBot: boolean;
  clock: Clock;
  /** How many REST requests the token has left this hour. Infinity where GitHub names no limit. */
  requestsLeft(): number;
  query<Schema extends v.GenericSchema>(
    query: string,
    variables: object,
    schema: Schema,
  ): Promise<v.InferOutput<Schema>>;
  /** Sent once, like every POST: see `createOnce`. */
  mutate(mutation: string, input: object): Promise<unknown>;
}

type Surroundings = Pick<JobContext, 'env' | 'clock' | 'log' | 'signal' | 'fetch'>;

const RETRIES = 5;
const LONGEST_WAIT_SECONDS = 300;
// 60 a minute, against GitHub's 80.
const WRITE_INTERVAL_MILLISECONDS = 1000;
const WRITE_BURST = 15;

export function connect(repository: Repository, token: string, surroundings: Surroundings): GitHub {
  const { env, clock } = surroundings;
  const [addresses, allowance] = [addressesIn(env), new Allowance(clock)];
  const octokit = createOctokit(token, allowance, surroundings);
  const graphql = (query: string, variables: object): Promise<unknown> =>
    octokit.graphql(query, { ...variables, baseUrl: addresses.graphql }).catch((error: unknown) => {
      throw asGitHubError(error);
    });
  return {
    octokit,
    repository,
    webUrl: `${addresses.web}/${repository.owner}/${repository.repo}`,
    isBot: token.startsWith('ghs_'),
    clock,
    requestsLeft: () => allowance.requestsLeft(),
    async query(query, variables, schema) {
      const answer = v.safeParse(schema, await graphql(query, variables));
      if (answer.success) return answer.output;
      throw new GitHubError(`GitHub's answer is not as documented: ${v.summarize(answer.issues)}`, 200);
    },
    mutate: (mutation, input) => graphql(mutation, { input }),
  };
}

/** The plugins decide what to send again. The waiting is done on our clock, which a test can share with GitHub. */
function createOctokit(token: string, allowance: Allowance, { env, clock, log, signal, fetch }: Surroundings): Octokit {
  const waitOut = async (seconds: number, attempt: number): Promise<boolean> => {
    if (seconds > LONGEST_WAIT_SECONDS || attempt >= RETRIES) return false;
    log.info(`GitHub's rate limit is reached. Waiting ${seconds} s.`);
    await clock.sleep(seconds * 1000);
    return true;
  };
  const options = {
    baseUrl: addressesIn(env).rest,
    ...(fetch && { request: { fetch } }),
    retry: { retries: RETRIES, retryAfterBaseValue: 0, doNotRetry: Array.from({ length: 100 }, (_, n) => 400 + n) },
    throttle: {
      ...Object.fromEntries(['global', 'write', 'notifications'].map((queue) => [queue, NO_QUEUE])),
      retryAfterBaseValue: 0,
      // The plugin counts to the reset from the system's time.
      onRateLimit: (_seconds: number, _request: unknown, _octokit: unknown, attempt: number) =>
        waitOut(allowance.secondsToReset() + 1, attempt),
      onSecondaryRateLimit: (seconds: number, _request: unknown, _octokit: unknown, attempt: number) =>
        waitOut(seconds, attempt),
    },
  };
  const paceWrite = writePacer(clock);
  const pacing = (octokit: Pick<Octokit, 'hook'>): void => {
    octokit.hook.wrap('request', async (send, request) => {
      signal.throwIfAborted();
      const isGraphql = request.url.endsWith('/graphql');
      const isRead = request.method === 'GET' || (isGraphql && !request.query.trim().startsWith('mutation'));
      // A POST that failed may have created something all the same.
      if (request.method === 'POST' && !isRead) request.request.retries = 0;
      const retries = Number(request.request.retryCount ?? 0);
      if (retries > 0) await clock.sleep(retries ** 2 * 500);
      if (!isRead) await paceWrite();
      // One for each request, since `fetch` leaves a listener on it.
      request.request.signal = AbortSignal.any([signal]);
      const response = await send(request);
      signal.throwIfAborted();
      if (isCutShort(response)) throw cutShort(request);
      return response;
    });
    octokit.hook.after('request', (response) => allowance.note(response));
    octokit.hook.error('request', (error) => {
      if ('response' in error) allowance.note(error.response);
      throw error;
    });
  };

  const octokit = getOctokit(token, options, pacing, retry, throttling);
  // Requests share this object with the client's defaults, and the plugins count retries in it.
  octokit.hook.before('request', (request) => void (request.request = { ...request.request }));
  octokit.hook.error('request', (error) => {
    throw asGitHubError(error);
  });
  return octokit;
}

/** Octokit hands on JSON that it could not read to its end as text, and takes that for an empty page of a list. */
function isCutShort(response: { status: number; headers: { 'content-type'?: string }; data: unknown }): boolean {
  const isJson = response.headers['content-type']?.startsWith('application/json') ?? false;
  return [200, 201].includes(response.status) && isJson && typeof response.data === 'string';
}

// The plugin's own queues hold reads a second apart too, and run on the system's time.
const NO_QUEUE = {
  key: () => ({
    schedule: (_options: unknown, task: (argument: unknown) => unknown, argument: unknown) => task(argument),
  }),
};

/** Lets the few writes of a pull request through at once, and spaces out a sweep's many. */
function writePacer(clock: Clock): () => Promise<void> {
  let nextSlot = -Infinity;
  return async () => {
    nextSlot =
      Math.max(nextSlot, clock.now() - WRITE_BURST * WRITE_INTERVAL_MILLISECONDS) + WRITE_INTERVAL_MILLISECONDS;
    if (nextSlot > clock.now()) await clock.sleep(nextSlot - clock.now());
  };
}
