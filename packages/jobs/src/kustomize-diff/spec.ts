import { custom, duration, integer, list, required, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { parseCommandLine } from '#kustomize/build/command-line';
import { pullRequestInputs } from '../pull-request/inputs.ts';

/** The name ends a key of `argocd-cm`, so it has the characters that those allow. */
function versionName(name: string): string {
  if (/^\w[\w.-]*$/.test(name)) return name;
  throw new Error(`must be the name of a version in argocd-cm, such as v5.8.1, not "${name}".`);
}

export const spec = defineJob({
  action: 'kustomize-upgrade-diff',
  command: 'kustomize-diff',
  description: 'Shows that a new kustomize renders the same manifests, and pins Argo CD Applications to it.',
  inputs: {
    old: required(
      custom(parseCommandLine, {
        description: 'The command that builds today, such as `kubectl kustomize`. The directory is appended. No shell.',
        placeholder: 'COMMAND',
      }),
    ),
    new: required(
      custom(parseCommandLine, {
        description: 'The command to upgrade to, such as `kustomize build --enable-helm`.',
        placeholder: 'COMMAND',
      }),
    ),
    paths: list({
      description: 'Kustomizations, folders to search, or globs. By default, all that nothing else includes.',
      placeholder: 'DIR',
    }),
    applications: list({
      description: 'Files, folders or globs of Argo CD Applications, whose sources are compared in place of `paths`.',
      placeholder: 'PATH',
    }),
    revisions: list({
      description: 'More values of `targetRevision` that the checkout stands for.',
      placeholder: 'NAME',
    }),
    'set-version': custom(versionName, {
      description: 'Write this `kustomize.version` into each source of `applications` whose verdict is `same`.',
      placeholder: 'VERSION',
    }),
    output: text({
      description: 'A folder in which to keep both raw renderings and their logs. They hold Secrets.',
      placeholder: 'DIR',
    }),
    parallelism: integer({
      description: 'Builds at a time. By default one per core, or one in all with `--enable-helm`.',
      min: 1,
      max: 256,
    }),
    timeout: duration({
      description: 'How long one build may take, such as `90s` or `10m`. `0` sets no limit.',
      default: '5m',
    }),
    ...pullRequestInputs,
    authors: {
      ...pullRequestInputs.authors,
      description: 'The logins whose pull requests `set-version` commits to. Any pull request is compared.',
    },
  },
  arguments: { input: 'paths', placeholder: 'DIR' },
  outputs: {
    verdict: '`error` if any build failed, or else `different` if any renderings differ, or else `same`.',
    different: 'The kustomizations whose renderings differ, as a JSON list.',
    errors: 'The kustomizations that could not be compared, as a JSON list.',
    unpinned: 'The names of the Applications that use kustomize with no `kustomize.version`, as a JSON list.',
    'commit-sha': 'The commit that `set-version` made, if it made one.',
  },
  examples: [
    ["kustomize-diff --old 'kubectl kustomize' --new 'kustomize build'", 'Compare all that nothing else includes'],
    [
      "kustomize-diff --old 'kubectl kustomize' --new 'kustomize build' --applications argocd/staging --set-version v5.8.1",
      'Move the staging Applications that render the same to the new version',
    ],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
