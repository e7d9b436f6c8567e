import { DEPENDABOT, RENOVATE } from '#bots/bots';
import { CONFIG_FILE } from '#core/config';
import { PROJECT_REF, PROJECT_REPOSITORY } from '#core/project';
import { APP_PERMISSIONS } from '#github/app';
import type { Bots } from './bots.ts';
import type { Cloud } from './clouds.ts';
import { GITHUB_COM, type Site } from './site.ts';
import type { Step } from './step.ts';
import { RULESET_FILE } from './workflows.ts';

const LONGEST_APP_NAME = 34;

const fullName = ({ repository }: Site): string =>
  `${repository?.owner ?? 'OWNER'}/${repository?.repo ?? 'REPOSITORY'}`;

/** A page of the docs, in the copy that the workflows call. */
function guide(page: string, project: string, { web }: Site): string {
  return `${project === PROJECT_REPOSITORY ? GITHUB_COM : web}/${project}/blob/${PROJECT_REF}/docs/${page}.md`;
}

/** Enterprise Server runs no reusable workflow from github.com. */
export function copySteps(site: Site, project: string): Step[] {
  if (site.web === GITHUB_COM || site.web.endsWith('.ghe.com') || project !== PROJECT_REPOSITORY) return [];
  const text =
    `The workflows call ${project}, which Enterprise Server looks for on ${new URL(site.web).host} only. ` +
    'Copy it there as the guide shows. If the copy has another name, put that under "uses" in each workflow.';
  return [{ text, lines: [`${guide('workflows', project, site)}#a-fork-or-enterprise-server`] }];
}

export function appSteps(site: Site, isOrganization: boolean, { inUse }: Bots): Step[] {
  const { web, repository } = site;
  const owner = repository?.owner ?? 'OWNER';
  const query = new URLSearchParams({
    // No two Apps on a server may share a name.
    name: `steadystate-${owner}`.slice(0, LONGEST_APP_NAME),
    url: `${web}/${fullName(site)}`,
    public: 'false',
    webhook_active: 'false',
    ...APP_PERMISSIONS,
  });
  const pages = [`/organizations/${owner}`, ...(isOrganization ? [] : [''])];
  const store = 'gh secret set STEADYSTATE_PRIVATE_KEY';
  const hasDependabot = inUse.some(({ bot }) => bot === DEPENDABOT);
  return [
    {
      text:
        'Create the GitHub App that commits and merges. On its page, generate a private key, and install it on this repository.' +
        (isOrganization ? '' : ' The first link is for an organisation, the second for a personal account.') +
        (repository ? '' : ' There is no remote "origin" on GitHub, so fill in OWNER and REPOSITORY.'),
      lines: pages.map((page) => `${web}${page}/settings/apps/new?${query.toString()}`),
    },
    {
      text: `Store the App's id and its key.${hasDependabot ? " Dependabot's runs see only its own secrets, so each secret goes there too." : ''}`,
      lines: [
        'gh variable set STEADYSTATE_APP_ID --body APP_ID',
        `${store} < KEY.pem`,
        ...(hasDependabot ? [`${store} --app dependabot < KEY.pem`] : []),
      ],
    },
  ];
}

export function signInSteps(site: Site, clouds: readonly Cloud[], project: string): Step[] {
  if (clouds.length === 0) return [];
  const text =
    `Let the plans sign in. For each account, add a rule with ${clouds.map((cloud) => `"${cloud}"`).join(' or ')} to ${CONFIG_FILE}, ` +
    "and have its read-only role trust this subject of GitHub's OIDC tokens. " +
    'If the repository was created or renamed since 15 July 2026, both names are followed by @ID, as the guide shows.';
  return [{ text, lines: [`repo:${fullName(site)}:environment:steadystate-plan`, guide('sign-in', project, site)] }];
}

/** Only an offer: nothing in a checkout says whether the repository is public. */
export const SHOW_ERRORS: Step = {
  text:
    'Only if this repository is private: to get the full error of a failed plan in its log, add this under "with" in each workflow. ' +
    'Errors can hold secrets, and whoever can read the repository can read its logs:',
  lines: ['show-errors: ${{ github.event.repository.private == true }}'],
};

export function botSteps({ inUse, lacksLogin, ignoresAuthors, hasPreset }: Bots, project: string, site: Site): Step[] {
  if (inUse.length === 0) {
    const text =
      'No bot proposes Terraform updates here. Add a config for Renovate or Dependabot, ' +
      'then run init again: it says what to change in the workflows.';
    return [{ text, lines: [guide('bots', project, site)] }];
  }
  const renovate = inUse.find(({ bot }) => bot === RENOVATE);
  if (!renovate) return [];
  const steps: Step[] = [];
  const config = hasPreset ? `${renovate.file} or the preset that it extends, which init cannot read` : renovate.file;
  if (lacksLogin) {
    steps.push({
      text: 'Renovate seems to be self-hosted. Put the login that opens its pull requests under "authors" in each workflow.',
    });
  }
  if (!ignoresAuthors) {
    steps.push({
      text: `In ${config}, let Renovate go on updating a branch after the App has committed to it. SLUG ends the address of the App's page, and \`gh api 'users/SLUG[bot]' --jq .id\` gives the ID:`,
      lines: [`"gitIgnoredAuthors": ["ID+SLUG[bot]@users.noreply.${new URL(site.web).hostname}"]`],
    });
  }
  if (renovate.spansStates) {
    steps.push({
      text: `So that drift in one state holds back no other, add this to "packageRules" in ${config}. You can then lower "max-states":`,
      lines: ['{ "matchManagers": ["terraform", "terragrunt"], "additionalBranchPrefix": "{{packageFileDir}}-" }'],
    });
  }
  return steps;
}

export function commitSteps(files: readonly string[], startsRuns: boolean): Step[] {
  if (files.length === 0) return [];
  // `:/` is the repository's root, from any folder.
  const add = `git add ${files.map((file) => `:/${file}`).join(' ')}`;
  if (!startsRuns) return [{ text: 'Commit the new files:', lines: [add] }];
  const text =
    'Start in a dry run, which only reports. Then commit the new files, and get them onto the default branch:';
  return [{ text, lines: ['gh variable set STEADYSTATE_DRY_RUN --body true', add] }];
}

export const GO_LIVE: Step = {
  text: 'Start "steadystate sweep" from the Actions tab. When its summary looks right, end the dry run:',
  lines: ['gh variable delete STEADYSTATE_DRY_RUN'],
};

export function branchSteps(site: Site, check: string): Step[] {
  const text =
    `Allow auto-merge, and require the check "${check}" on the default branch. ` +
    'Pull requests that are already open get it with their next push. ' +
    `Import ${RULESET_FILE} on this page, under "New ruleset":`;
  return [{ text, lines: ['gh repo edit --enable-auto-merge', `${site.web}/${fullName(site)}/settings/rules`] }];
}

export function doctorStep({ web }: Site): Step {
  const { hostname } = new URL(web);
  const api = hostname.endsWith('.ghe.com') ? `https://api.${hostname}` : `${web}/api/v3`;
  const [server, option] = web === GITHUB_COM ? ['', ''] : [`GITHUB_API_URL=${api} `, ` --hostname ${hostname}`];
  return {
    text: 'See what would still get in the way:',
    lines: [`${server}GITHUB_TOKEN="$(gh auth token${option})" steadystate doctor`],
  };
}
