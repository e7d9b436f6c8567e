import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRESET } from '../rig/eks/example.ts';
import { addonAt, serve } from '../rig/eks/server.ts';
import { cleanEnv, type Env } from '../rig/environment.ts';
import { writeFiles } from '../rig/files.ts';
import { run, succeeded, type ProcessResult } from '../rig/process.ts';
import { tempDir } from '../rig/temp.ts';
import { toolPath } from '../rig/tools.ts';

/** An update that Renovate would open a pull request for. */
export interface Proposal {
  file: string;
  packageName: string;
  from: string;
  to: string;
  branch: string;
}

interface Dependency {
  packageName: string;
  currentValue: string;
  warnings: unknown[];
  skipReason?: string;
  updates: { newValue: string; branchName: string }[];
}

interface Report {
  problems: unknown[];
  repositories: {
    local?: { problems: unknown[]; packageFiles: { regex?: { packageFile: string; deps: Dependency[] }[] } };
  };
}

/** A cluster and two add-ons in each of three environments. */
const PINS = 9;
const CLUSTERS = ['1.32', '1.33', '1.34', '1.35', '1.36'];

export async function runProgram(
  name: 'renovate' | 'config-validator',
  args: string[],
  cwd: string,
  env: Env = {},
): Promise<ProcessResult> {
  const script = join(import.meta.dirname, `node_modules/renovate/dist/${name}.js`);
  const own = { RENOVATE_X_IGNORE_RE2: 'true', NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache') };
  return run(toolPath('main', 'node'), [script, ...args], { cwd, env: { ...(await cleanEnv()), ...own, ...env } });
}

/** Runs Renovate on the files of examples/eks. Throws unless it looked up every dependency, and only on loopback. */
export async function proposalsFor(files: Record<string, string>): Promise<Proposal[]> {
  const { url, refused } = await startDatasources(files[PRESET]!);
  // The local platform cannot fetch a `local>` preset, so it comes over HTTP.
  const config = files['renovate.json5']!.replace(/local>[\w/-]+\/\//, `${url}/`);
  const folder = writeFiles(tempDir(), { ...files, 'renovate.json5': config });
  const reportFile = join(tempDir(), 'report.json');
  const { stdout } = succeeded(
    await runProgram('renovate', ['--platform=local'], folder, {
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: undefined,
      RENOVATE_BASE_DIR: tempDir(),
      RENOVATE_ONBOARDING: 'false',
      RENOVATE_ENABLED_MANAGERS: 'custom.regex',
      RENOVATE_HOST_RULES: JSON.stringify([{ matchHost: url, allowInternal: true }]),
      RENOVATE_PACKAGE_RULES: JSON.stringify([{ matchDatasources: ['endoflife-date'], registryUrls: [url] }]),
      RENOVATE_REPORT_TYPE: 'file',
      RENOVATE_REPORT_PATH: reportFile,
    }),
  );
  assert.deepEqual(refused, [], 'Renovate asked for an address other than the datasources.');
  return readProposals(JSON.parse(readFileSync(reportFile, 'utf8')) as Report, stdout);
}

/** Renovate exits with 0 on a config that it rejects, so only its report tells. */
function readProposals({ repositories: { local } }: Report, log: string): Proposal[] {
  const packageFiles = local?.packageFiles.regex ?? [];
  const found = packageFiles.flatMap(({ deps }) => deps).length;
  assert.equal(found, PINS, `Renovate found ${found} dependencies:\n${log}`);
  assert.deepEqual(local?.problems, []);
  return packageFiles.flatMap(({ packageFile: file, deps }) => {
    return deps.flatMap(({ packageName, currentValue: from, warnings, skipReason, updates }) => {
      assert.deepEqual({ warnings, skipReason }, { warnings: [], skipReason: undefined });
      return updates.map(({ newValue: to, branchName: branch }) => ({ file, packageName, from, to, branch }));
    });
  });
}

/**
 * One server is both the datasources and the proxy. It answers only what comes by proxy for its own address, so a
 * run that gets its data has shown that it obeys the proxy, which refuses and records everything else.
 */
async function startDatasources(preset: string): Promise<{ url: string; refused: string[] }> {
  const refused: string[] = [];
  const { url, server } = await serve(({ url: address = '' }, response) => {
    const body = address.startsWith(`${url}/`) ? documentAt(address) : undefined;
    if (body === undefined) refused.push(address);
    response.writeHead(body === undefined ? 403 : 200).end(body);
  });
  server.on('connect', (request, socket) => {
    refused.push(request.url ?? '');
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });

  function documentAt(address: string): string | undefined {
    if (address.endsWith(PRESET)) return preset.replaceAll('https://raw.githubusercontent.com', url);
    if (!address.endsWith('/amazon-eks.json')) return JSON.stringify(addonAt(address));
    return JSON.stringify(CLUSTERS.map((cycle) => ({ cycle, latest: `${cycle}-eks-7`, releaseDate: '2025-01-01' })));
  }
  return { url, refused };
}
