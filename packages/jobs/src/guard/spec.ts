import { list, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';

export const spec = defineJob({
  action: 'version-file-guard',
  command: 'guard',
  description: 'Fails when more than versions change in a Terraform file that has no code owner.',
  inputs: {
    base: text({
      description:
        "The branch or commit to compare with. By default the pull request's. With neither, it audits the tree.",
      placeholder: 'REF',
    }),
    head: text({
      description: "The commit to judge. By default the pull request's, or else the work tree.",
      placeholder: 'REF',
    }),
    files: list({ description: 'Globs for Terraform files to guard even if they have an owner.', placeholder: 'GLOB' }),
  },
  outputs: { violations: 'A JSON list of `{file, line, message}`.' },
  examples: [
    ['guard --base origin/main', 'Check what your branch changes'],
    ["guard --files '**/versions.tf'", 'See what those files hold, before you take their owners away'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
