import { choice, flag, list, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { pullRequestInputs } from '../pull-request/inputs.ts';

export const spec = defineJob({
  action: 'bump-eks-allowed-versions',
  command: 'eks',
  description: 'Keeps Renovate one safe step ahead of your EKS clusters, and fails an unsafe upgrade.',
  inputs: {
    'version-files': list({
      description:
        'Globs for the files that pin cluster versions. By default every `.tf`, `.tfvars` and Terragrunt file.',
      placeholder: 'GLOB',
    }),
    'version-key': list({
      description: 'The name that holds the cluster version where no comment marks it, such as `cluster_version`.',
      placeholder: 'NAME',
    }),
    environment: text({
      description: 'The environment whose version is the current one. By default the lowest.',
      placeholder: 'NAME',
    }),
    'renovate-config': text({
      description:
        "The Renovate config or preset to edit. By default Renovate's own, and its presets in this repository.",
      placeholder: 'FILE',
    }),
    'addon-filter': choice(['current', 'next'], {
      description:
        'The cluster version that add-on filters name: `current`, or `next`, which can offer unsupported builds.',
      default: 'current',
    }),
    'addon-catalog': text({
      description:
        'Where to look up which add-on builds a cluster supports: a folder, a URL with `{addon}` in it, ' +
        'or a file with the output of `aws eks describe-addon-versions`.',
      placeholder: 'PLACE',
    }),
    order: list({
      description: 'Environments in the order that they upgrade. None may get ahead of an earlier one.',
      placeholder: 'NAME',
    }),
    base: text({
      description: "The commit to compare versions with. By default the event's or the pull request's base.",
      placeholder: 'REF',
    }),
    check: flag({ description: 'Edit nothing, and fail if the Renovate config is out of step.' }),
    ...pullRequestInputs,
  },
  outputs: {
    current: 'The current cluster version, such as `1.34`.',
    next: 'The one version that Renovate may offer, such as `1.35`.',
    committed: '`true` if a commit was added to the pull request.',
  },
  examples: [
    ['eks', 'Bring the Renovate config in step with the pinned cluster versions'],
    ['eks --check --version-key cluster_version', 'Only check, where no comment marks the versions'],
    ['eks --base main --order review,staging,production', "Also check that your branch's upgrade is safe"],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
