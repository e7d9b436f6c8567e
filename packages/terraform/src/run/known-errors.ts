/**
 * A group called `name` is published after the words, and so must stand where the program puts a name.
 * Issues are keyed by a hash of the words, so those of a release stay as they are. A remedy may change.
 */
export type KnownError = [pattern: RegExp, words: string, remedy?: string];

export const DENIED = 'Access was denied.';
export const CYCLE = 'The configuration refers to itself in a cycle.';
export const DUPLICATE = 'A resource is declared twice.';

const GRANT = 'Grant it to the identity that plans this state.';

const STALE_LOCK =
  'The lock file does not fit the required providers. Run "steadystate lock", or terraform-lock-upgrade before the plan.';

const WRONG_VERSION =
  'The state needs another version of Terraform or OpenTofu. Install the one that it asks for, or use a version manager.';

/** Our words for failures that are known by their text. The first that matches counts. */
export const RECOGNISED: KnownError[] = [
  [/Error: Unsupported (Terraform|OpenTofu) Core version|is not compatible with .* version/, WRONG_VERSION],
  [/state snapshot was created by \w+ v|version '[^']*' is not installed|No version is set for/, WRONG_VERSION],
  [/locked provider \S+ \S+ does not match|Inconsistent dependency lock file|dependency changes detected/, STALE_LOCK],
  [
    /versions for provider (?<provider>[\w./-]+): .*(does not have a provider named|was not found in any of the search)/,
    'The provider {provider} was not found. Check its source in required_providers, in every module that uses it.',
  ],
  [
    /(versions for|resolve) provider (?<provider>[\w./-]+): no available releases match/,
    'No release of the provider {provider} fits its version constraints.',
  ],
  [
    /does not have a package available for your current platform/,
    'A provider has no package for this platform.',
    'Use a version that has one, or another runner.',
  ],
  [
    /could not connect to|failed to request discovery document|the request failed after/,
    'A registry could not be reached.',
    "Check its status, and the runner's network.",
  ],
  [
    /match any of the checksums/,
    'A provider does not match the checksums in the lock file.',
    'Run "steadystate lock" for this platform.',
  ],
  [
    /Workspace "[^"]*" doesn't exist|selected workspace .* does not exist/,
    'The workspace does not exist.',
    'Create it, or take it out of "workspaces" in the config.',
  ],
  [
    /exec: "\S*(terraform|tofu)\S*": executable file not found/,
    'Terragrunt could not start the program that "tool" or terraform_binary names.',
  ],
  [/Error: Cycle: /, CYCLE, 'Remove one of the references.'],
  [/Error: Duplicate (resource|data) "/, DUPLICATE, 'Rename or remove one of the two.'],
  [/asking for state migration/, 'Local state lies beside the backend. Migrate it with init, or remove it.'],
  [/Given variables file .* does not exist/, 'A var file does not exist. Check varFiles in the config.'],
  [/Saving a generated plan is currently not supported/, 'This remote backend cannot save a plan. Pass plan-json.'],
  [
    /Error acquiring the state lock .* Lock Info:/,
    'The state is locked.',
    'Wait for the run that holds the lock. If that has died, use "force-unlock".',
  ],
];

/** Tried only when the summary is not Terraform's own, since a snippet of source could match them. */
export const SYMPTOMS: KnownError[] = [
  [
    /No OpenIDConnect provider found/,
    "The role's AWS account does not know GitHub's OIDC provider. Add it there as an identity provider in IAM.",
  ],
  [
    /Incorrect token audience/,
    'AWS refused the audience of the OIDC token. Add it to the identity provider in IAM, or set "audience" in the rule.',
  ],
  [
    /Not authorized to perform sts:AssumeRoleWithWebIdentity/,
    "AWS refused the role. Check its ARN, and that its trust policy allows this job's subject: the repository and the job's GitHub environment.",
  ],
  [
    /not authorized to perform: sts:AssumeRole\b/,
    "AWS refused a role that the state's code assumes. Let the role that signs in assume it.",
  ],
  [
    /rejected by the attribute condition|"error": ?"invalid_target"|audience in ID Token .* does not match/,
    "Google Cloud refused the OIDC token. Check the workload identity provider's name, audience and attribute condition.",
  ],
  [
    /iam\.serviceAccounts\.getAccessToken/,
    'Google Cloud refused the service account. Give this job\'s identity the role "roles/iam.workloadIdentityUser" on it.',
  ],
  [
    /AADSTS(7002[15]|70021[1-3])\b/,
    "Azure refused the OIDC token. Give the client a federated credential for this job's subject: the repository and the job's GitHub environment.",
  ],
  [/AADSTS(700016|90002)\b/, 'Azure does not know the client or the tenant. Check their ids.'],
  [
    /ExpiredToken|(token|credentials?|session) (\w+ ){0,5}expired/i,
    'The credentials have expired.',
    'Renew them, or make their session longer.',
  ],
  [
    /no valid credential|NoCredentialProviders|could not find default credentials|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|UnrecognizedClient|az login|Required token could not be found|unauthorized(?!Operation)|endpoint requires auth/i,
    'The credentials are missing or not valid.',
    'Check how this state signs in.',
  ],
  [
    /failed to get shared config profile/,
    'The AWS profile does not exist.',
    'Remove "profile" from the code, or set that profile up for the plan.',
  ],
  [
    /[Aa]ccount ID not allowed|Forbidden account ID/,
    'The credentials are for the wrong AWS account.',
    'Sign in to one that allowed_account_ids and forbidden_account_ids admit.',
  ],
  [
    /invalid AWS Region|BucketRegionError|requested bucket from|PermanentRedirect|the region '\S+' is wrong|Missing region value/i,
    'The region is missing or wrong.',
    'Check "region" in the backend and the provider.',
  ],
  [
    /S3 bucket (\S+ )?does not exist|(existing workspaces|(inspecting|loading|refreshing) states?)\b.*(NoSuchBucket|bucket doesn't exist|ContainerNotFound|Storage Account.*Resource(Group)?NotFound)/,
    'The state bucket does not exist.',
    "Check the backend's bucket or container, and the account that the plan signs in to.",
  ],
  [
    /DynamoDB: (Get|Put)Item.*ResourceNotFoundException/,
    "The backend's lock table does not exist.",
    'Check dynamodb_table and the region.',
  ],
  [
    /API has not been used in project|SERVICE_DISABLED/,
    'A Google Cloud API is turned off.',
    'Enable it in the project.',
  ],
  [
    /Access ?Denied|Authorization(Failed|Failure|PermissionMismatch)|permission denied|not authorized|forbidden/i,
    DENIED,
    GRANT,
  ],
  [
    /throttl|rate ?limit|rate exceeded|too many requests/i,
    'A rate limit was reached.',
    'Plan again, with a lower "parallelism" if it recurs.',
  ],
  // Some clouds answer so at a rate limit too.
  [/(StatusCode[:=] ?|Error |unexpected status )403\b|endpoint invalid auth/, DENIED, GRANT],
  [
    /no such host|connection re(fused|set)|i\/o timeout|handshake timeout/i,
    'A server could not be reached.',
    'Check its address, and that the runner can reach it.',
  ],
  [
    /x509: |failed to verify certificate/,
    "A server's certificate was refused.",
    'Renew it, or have the runner trust its issuer.',
  ],
  [
    /(StatusCode[:=] ?|googleapi: Error |unexpected status |HTTP response code )50[0234]\b/,
    'A server reported a fault of its own.',
    'Check its status, and plan again.',
  ],
  [/no space left on device/, "The runner's disk is full.", 'Use a larger one, or a lower "parallelism".'],
  [/executable file not found/, 'A program that a provider runs is not on the PATH.', 'Install it before the plan.'],
  [
    /downloading source url/,
    "Terragrunt could not fetch the unit's source.",
    'Check its address and ref, and that the plan may read it.',
  ],
];
