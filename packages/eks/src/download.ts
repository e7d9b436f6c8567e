import { once } from 'node:events';
import { HttpClient } from '@actions/http-client';
import { messageOf, UserError } from '#core/errors';
import { checkSize, type SizeLimit } from '#core/limits';
import { count } from '#core/words';

export interface DownloadOptions {
  limit: SizeLimit;
  /** For the whole download. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** The text at an address, or undefined if there is none. Goes through HTTPS_PROXY, which `fetch` would not. */
export async function download(
  url: string,
  { limit, timeoutMs, signal }: DownloadOptions,
): Promise<string | undefined> {
  const client = new HttpClient('steadystate', [], { socketTimeout: timeoutMs, keepAlive: true });
  const deadline = AbortSignal.timeout(timeoutMs);
  const stopped = Promise.race([once(deadline, 'abort'), once(signal, 'abort')]).then(() => {
    throw new Error(`it took more than ${count(timeoutMs / 1000, 'second')}`);
  });
  try {
    return await Promise.race([readBody(client, url, limit), stopped]);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = messageOf(error).replace(/\?\S*/, '');
    throw new UserError(`Could not download ${withoutSecrets(url)}: ${cause}.`);
  } finally {
    client.dispose();
  }
}

async function readBody(client: HttpClient, url: string, limit: SizeLimit): Promise<string | undefined> {
  const { message } = await client.get(url);
  if (message.statusCode !== 200) {
    message.destroy();
    if (message.statusCode === 404) return undefined;
    throw new Error(`the server answered ${message.statusCode ?? 'nothing'}`);
  }
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of message as AsyncIterable<Buffer>) {
    checkSize(withoutSecrets(url), (bytes += chunk.length), limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** An address may be signed in its query, or hold a password. */
export function withoutSecrets(url: string): string {
  return url.replace(/(?<=\/\/)[^/]*@|\?.*/g, '');
}
