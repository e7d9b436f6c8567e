/** Small repositories for the tests of how a rollout lands. */
import { beforeAll, expect } from '@jest/globals';
import { withMarker } from '#github/markers';
import { ISSUE_MARKER, type IssueRecord } from '#jobs/drift-issues/records';
import type { Files, Protection } from './github/fake-github.ts';
import { startRegistry, type Registry } from './registry/registry.ts';
import { RolloutRig } from './rollouts.ts';
import { change } from './triage.ts';

export const [OLD, NEW, NEWER] = ['1.0.0', '1.1.0', '1.2.0'];
export const TO = { to: `hashicorp/null@${NEW}` };
export const MEMORY = 'refs/steadystate/rollouts';
export const WAVES = { rollout: { waves: [{ paths: ['dev/*'] }, { after: '1d' }] } };

export const pin = (version: string) =>
  `terraform {\n  required_providers {\n    null = { source = "hashicorp/null", version = "${version}" }\n  }\n}\n`;
export const BACKEND = 'terraform {\n  backend "local" {}\n}\n';
export const root = (path: string, version = OLD) => ({
  [`${path}/main.tf`]: BACKEND,
  [`${path}/versions.tf`]: pin(version),
});
export const config = (settings: object) => ({ 'steadystate.json5': JSON.stringify(settings) });
export const names = (prefix: string, length: number) => Array.from({ length }, (_, index) => `${prefix}${index}`);

let registry: Registry;
beforeAll(async () => {
  registry = await startRegistry({ empty: true });
});

/** A release that some state has needs no registry, so two more states have the releases. */
export async function start(states: string[], { files = {}, rules }: { files?: Files; rules?: Protection } = {}) {
  const roots = [...states.map((path) => root(path)), root('z/new', NEW), root('z/newer', NEWER)];
  const rig = await RolloutRig.start({ registry, files: Object.assign({}, ...roots, files) });
  const { github } = rig;
  github.protect(rules);
  return {
    rig,
    github,
    versionOf: (state: string) => /version = "(.*)"/.exec(github.readFile(`${state}/versions.tf`)!)![1],
    /** The states that the run planned. */
    plansOf: async (inputs?: Record<string, string>) => {
      const before = rig.planned.length;
      await rig.run(inputs);
      return rig.planned.slice(before).filter((state) => !state.startsWith('z/'));
    },
    /** Just before the next request of that name. */
    at: (name: RegExp, act: () => unknown) => {
      const stop = github.beforeRequest((call) => {
        if (!name.test(call.name)) return;
        stop();
        act();
      });
    },
    openIssue: (key: string, rest: Partial<IssueRecord> = {}) => {
      const now = new Date(rig.clock.now()).toISOString();
      const lists = { owners: [], held: [], released: [] };
      const record: IssueRecord = {
        kind: 'drift',
        key,
        status: 'active',
        fingerprint: 'a',
        evidence: now,
        since: now,
        ...lists,
        ...rest,
      };
      return github.openIssue({ title: key, labels: ['steadystate'], body: withMarker(ISSUE_MARKER, record, '') });
    },
    expectRest: async (inputs?: Record<string, string>) => {
      const plans = rig.planned.length;
      github.calls.reset();
      await rig.run(inputs);
      expect([github.calls.writes().map(({ name }) => name), rig.planned.length]).toEqual([[], plans]);
    },
  };
}

/** The update changes these states. */
export function breaking(rig: RolloutRig, ...states: string[]): void {
  rig.planOf = (state, read) =>
    states.includes(state) && !read(`${state}/versions.tf`)!.includes(OLD) ? [change()] : [];
}
