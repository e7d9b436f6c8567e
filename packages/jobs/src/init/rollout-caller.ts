import { PROJECT_REPOSITORY } from '#core/project';
import type { InPlace } from './in-place.ts';
import { workflowText, type WorkflowSettings } from './workflows.ts';

/** With other runners or another environment its plans would fail, and with another label it would miss drift. */
const SHARED_INPUTS = [
  ...['app-id', 'authors', 'dry-run', 'label', 'max-age', 'merge-method', 'show-errors'],
  ...['environment', 'runs-on', 'plan-runs-on', 'shards', 'parallelism', 'timeout', 'tool', 'tools-mirror'],
];

/** The rollout's workflow takes after the user's calls of the other two. Where they differ, it goes by the sweep's. */
export function rolloutText(inPlace: readonly InPlace[], settings: WorkflowSettings): string {
  const [sweep, pullRequest] = (['sweep', 'pull-request'] as const).map(
    (purpose) => inPlace.find((found) => found.purpose === purpose && found.caller)?.caller,
  );
  const inherited = SHARED_INPUTS.flatMap((name): [string, string][] => {
    // Whose updates may merge, and whether any does, is said where they merge.
    const inOrder = ['authors', 'dry-run'].includes(name) ? [pullRequest, sweep] : [sweep, pullRequest];
    const value = inOrder.map((caller) => caller?.inputs[name]).find(Boolean);
    return value ? [[name, value]] : [];
  });
  const [theirs] = /^[\w.-]+\/[\w.-]+(?=\/)/.exec((sweep ?? pullRequest)?.uses ?? '') ?? [];
  const project = settings.project === PROJECT_REPOSITORY ? (theirs ?? settings.project) : settings.project;
  return workflowText('rollout', { ...settings, project }, Object.fromEntries(inherited));
}
