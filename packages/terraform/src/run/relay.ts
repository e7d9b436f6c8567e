import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import path from 'node:path';
import * as v from 'valibot';
import type { Environment, ProcessResult } from '#core/process';

const requestSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    token: v.string(),
    program: v.string(),
    args: v.array(v.string()),
    cwd: v.string(),
    env: v.record(v.string(), v.string()),
  }),
);

/** An `init`, a `plan` or an `output`, exactly as Terragrunt would have started it. */
export type RelayedCommand = Omit<v.InferOutput<typeof requestSchema>, 'token'>;

export interface Relay {
  /** Writes the script that Terragrunt is to start in place of this program, and returns its path. */
  standInFor(program: string): string;
  /** With the scripts first on its PATH. */
  env: Environment;
  /** Whether a script has been started with them still first. A version manager's shim may put its own folders there. */
  wasFirstOnPath(): boolean;
}

// Not a shell script: sh drops a variable such as TF_VAR_my-name.
const INTERPRETER = 'steadystate-node';
const SCRIPT = `
const args = process.argv.slice(2);
const env = { ...process.env, PATH: process.env.PATH.replaceAll(pathPrefix, '') };
if (process.env.PATH.startsWith(pathPrefix)) process.getBuiltinModule('node:fs').writeFileSync(mark, '');
if (env.TF_WORKSPACE === workspace) delete env.TF_WORKSPACE;
if (['init', 'plan', 'output'].includes(args[0]) && !env.TG_CTX_HOOK_NAME) {
  const socket = process.getBuiltinModule('node:net').connect(port, '127.0.0.1');
  socket.end(JSON.stringify({ token, program, args, cwd: process.cwd(), env }));
  process.getBuiltinModule('node:stream/consumers').json(socket).then(({ stdout, stderr, exitCode }) => {
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    process.exitCode = exitCode;
  });
} else {
  process.on('SIGINT', () => {});
  const { status, error } = process.getBuiltinModule('node:child_process').spawnSync(program, args, { env, stdio: 'inherit' });
  if (error) console.error('exec: "' + program + '": executable file not found');
  process.exitCode = status ?? 1;
}
`;

/**
 * Has Terragrunt hand each `init` and `plan` to `run`. Only Terragrunt knows a command's directory, options, inputs
 * and credentials, and it works them out anew for each: a dependency may give mock outputs to `plan` and to no other.
 * `output` comes too, as it tells which outputs are sensitive.
 * Other commands, and those of hooks, go straight to the program.
 */
export async function withRelay<Result>(
  folder: string,
  env: Environment,
  run: (command: RelayedCommand) => Promise<ProcessResult>,
  use: (relay: Relay) => Promise<Result>,
): Promise<Result> {
  // Any user of the machine can reach the port. Only this one can read the scripts.
  const token = randomUUID();
  const [sockets, running] = [new Set<Socket>(), [] as Promise<unknown>[]];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('data', (chunk: Buffer) => chunks.push(chunk));
    socket.on('end', () => {
      const request = v.safeParse(requestSchema, Buffer.concat(chunks).toString());
      if (!request.success || request.output.token !== token) socket.destroy();
      else running.push(run(request.output).then((result) => socket.end(JSON.stringify(result))));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address() as AddressInfo;
  const [mark, node] = [path.join(folder, 'was-first'), path.join(folder, INTERPRETER)];
  const settings = { token, port, mark, pathPrefix: folder + path.delimiter, workspace: env.TF_WORKSPACE };
  // The first line of a script cannot quote a space.
  const interpreter = /\s/.test(node) ? `/usr/bin/env ${INTERPRETER}` : node;
  const standInFor = (program: string): string => {
    // One that is named by its path must not hide another of the same name.
    const file = path.join(folder, program === path.basename(program) ? '' : 'by-path', path.basename(program));
    const head = `#!${interpreter}\nconst { token, port, mark, pathPrefix, workspace, program } = `;
    writeFileSync(file, `${head}${JSON.stringify({ ...settings, program })};${SCRIPT}`, { mode: 0o700 });
    return file;
  };
  try {
    mkdirSync(path.join(folder, 'by-path'), { recursive: true });
    symlinkSync(process.execPath, node);
    const PATH = settings.pathPrefix + (env.PATH ?? '');
    return await use({ standInFor, env: { ...env, PATH }, wasFirstOnPath: () => existsSync(mark) });
  } finally {
    server.close();
    sockets.forEach((socket) => socket.destroy());
    await Promise.all(running);
  }
}
