import { choice, custom, duration, flag, integer, stateList, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { branchInput, issueInputs } from '../drift-issues/inputs.ts';
import { pullRequestInputs } from '../pull-request/inputs.ts';

function webAddress(address: string): string {
  if (/^https?:\/\//i.test(address) && URL.canParse(address) && address.length <= 2000) return address;
  throw new Error(`must be a web address that starts with https://, not "${address}".`);
}

export const spec = defineJob({
  action: 'drift-triage',
  command: 'triage',
  description: "Turns plan reports into issues for each state's owners, and holds back the updates of drifted states.",
  inputs: {
    reports: text({
      description: 'The folder of plan reports. By default, where `terraform-plan` left them in this job.',
      placeholder: 'DIR',
    }),
    states: stateList({
      description:
        "In a sweep, the ids of the only states that were planned. Other states' issues and the dashboard stay as they are, and `grace` does not apply.",
      placeholder: 'STATE',
    }),
    close: choice(['drifted', 'changed', 'never'], {
      description:
        'When to close a pull request: `drifted` (its base has drift), `changed` (any change counts as drift, for pipelines with no base plan) or `never`. One that could not be brought back is held open instead.',
      default: 'drifted',
    }),
    grace: duration({
      description:
        'How long a merged change may take to be applied, such as `2h`. Until then its drift gets no issue and holds no update back, unless a change was made by hand.',
      default: '0',
      maxDays: 7,
    }),
    commands: flag({
      description:
        'Whether your workflow answers `/steadystate recheck` and `/steadystate fix`. Issues then offer them.',
    }),
    ...issueInputs,
    'runbook-url': custom(webAddress, {
      description: "Your team's page on fixing drift. Issues link to it.",
      placeholder: 'URL',
    }),
    'max-writes': integer({
      description: 'The most writes to GitHub in one run. The rest is left for the next run.',
      default: '400',
      min: 1,
    }),
    branch: branchInput,
    ...pullRequestInputs,
  },
  outputs: {
    opened: 'How many issues were opened or reopened. The dashboard is never counted.',
    updated: 'How many issues were edited.',
    closed: 'How many issues were closed.',
    deferred: 'How many issues were left for the next run.',
    'pull-request':
      'What became of the pull request: `closed`, `held` open until its drift is fixed, `left-open` for its owners, or `untouched`. Empty in a sweep.',
    reason: 'What happened and why, in a sentence or two.',
  },
  examples: [
    ['triage --reports reports --dry-run', 'See which issues a sweep would open, edit and close'],
    ['triage --reports reports --pull-request 12', 'Triage a pull request from another CI'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
