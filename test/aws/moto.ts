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
}

const CALL = `
import boto3, json, sys
role, service, operation, parameters = sys.argv[1:]
keys = boto3.client("sts").assume_role(RoleArn=role, RoleSessionName="person")["Credentials"]
session = boto3.Session(keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"])
print(json.dumps(getattr(session.client(service), operation)(**json.loads(parameters)), default=str))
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
  return {
    env,
    async call<Reply>(account: string, service: string, operation: string, parameters = {}): Promise<Reply> {
      const args = ['-c', CALL, roleIn(account), service, operation, JSON.stringify(parameters)];
      return JSON.parse(succeeded(await run(python, args, { cwd, env: { ...clean, ...env } })).stdout) as Reply;
    },
  };
}
