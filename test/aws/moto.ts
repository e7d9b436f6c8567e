import { cleanEnv, type Env } from '#test/rig/environment';
import { run, start, succeeded } from '#test/rig/process';
import { tempDir } from '#test/rig/temp';
import { toolPath } from '#test/rig/tools';

export const REGION = 'us-east-1';

/** moto lets anyone assume any role, and answers with credentials for the role's account. */
export const roleIn = (account: string): string => `arn:aws:iam::${account}:role/terraform`;

export interface Moto {
  /** Points the provider and the S3 backend here, with keys that are good for nothing else. */
  env: Env;
  /** One call of the API in an account, as a person would make it: `call(account, 'sns', 'list_topics')`. */
  call<Reply>(account: string, service: string, operation: string, parameters?: object): Promise<Reply>;
  /** Many calls in order, for the price of one start of Python. */
  callAll(account: string, calls: [service: string, operation: string, parameters: object][]): Promise<unknown[]>;
}

const CALL = `
import boto3, json, sys
role, calls = sys.argv[1:]
keys = boto3.client("sts").assume_role(RoleArn=role, RoleSessionName="person")["Credentials"]
session = boto3.Session(keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"])
replies = [getattr(session.client(service), operation)(**parameters) for service, operation, parameters in json.loads(calls)]
print(json.dumps(replies, default=str))
`;

const SERVE = `
import logging, threading
from moto.server import ThreadedMotoServer
logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print("port", server.get_host_and_port()[1], flush=True)
threading.Event().wait()
`;

/** A stand-in for AWS on loopback, which stops by itself at clean-up. */
export async function startMoto(): Promise<Moto> {
  const [python, cwd, clean] = [toolPath('moto', 'python'), tempDir(), await cleanEnv()];
  let port = '';
  const onLine = (line: string): void => void (port = /^port (\d+)$/.exec(line)?.[1] ?? port);
  await start(python, ['-c', SERVE], { cwd, env: clean, onLine }).waitForOutput(/^port \d+\n/m);
  const env = {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${port}`,
    AWS_ACCESS_KEY_ID: 'testing',
    AWS_SECRET_ACCESS_KEY: 'testing',
    AWS_DEFAULT_REGION: REGION,
  };
  const callAll: Moto['callAll'] = async (account, calls) => {
    const args = ['-c', CALL, roleIn(account), JSON.stringify(calls)];
    return JSON.parse(succeeded(await run(python, args, { cwd, env: { ...clean, ...env } })).stdout) as unknown[];
  };
  return {
    env,
    callAll,
    call: async <Reply>(account: string, service: string, operation: string, parameters = {}): Promise<Reply> =>
      (await callAll(account, [[service, operation, parameters]]))[0] as Reply,
  };
}
