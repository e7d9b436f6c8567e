export const STALE_LOCK =
  'The lock file does not fit the required providers. Run "steadystate lock", or terraform-lock-upgrade before the plan.';

export const WRONG_VERSION =
  'The state needs another version of Terraform or OpenTofu. Install the one that it asks for, or use a version manager.';

/** Our words for failures that are known by their text. The first that matches counts. */
export const RECOGNISED: [pattern: RegExp, summary: string][] = [
  [/Error: Unsupported (Terraform|OpenTofu) Core version|is not compatible with .* version/, WRONG_VERSION],
  [/state snapshot was created by \w+ v|version '[^']*' is not installed|No version is set for/, WRONG_VERSION],
  [/locked provider \S+ \S+ does not match|Inconsistent dependency lock file|dependency changes detected/, STALE_LOCK],
  [/match any of the checksums/, 'A provider does not match the checksums in the lock file.'],
  [/Workspace "[^"]*" doesn't exist|selected workspace .* does not exist/, 'The workspace does not exist.'],
  [/asking for state migration/, 'Local state lies beside the backend. Migrate it with init, or remove it.'],
  [/Given variables file .* does not exist/, 'A var file does not exist. Check varFiles in the config.'],
  [/Saving a generated plan is currently not supported/, 'This remote backend cannot save a plan. Pass plan-json.'],
];

/** Tried only when the summary is not Terraform's own, since a snippet of source could match them. */
export const SYMPTOMS: [pattern: RegExp, summary: string][] = [
  [/ExpiredToken|(token|credentials?|session) (\w+ ){0,5}expired/i, 'The credentials have expired.'],
  [
    /no valid credential|NoCredentialProviders|could not find default credentials|InvalidClientTokenId|az login|Required token could not be found|unauthorized/i,
    'The credentials are missing or not valid.',
  ],
  [/Access ?Denied|AuthorizationFailed|permission denied|not authorized|forbidden/i, 'Access was denied.'],
  [/throttl|rate ?limit|rate exceeded|too many requests/i, 'A rate limit was reached.'],
  [/no such host|connection re(fused|set)|i\/o timeout|handshake timeout/i, 'A server could not be reached.'],
];

/** Summaries that Terraform and OpenTofu write with nothing filled in, so that they can hold no value. */
export const FIXED_SUMMARIES = new Set([
  'Argument or block definition required',
  'Attribute redefined',
  'Backend initialization required',
  'Call to unknown function',
  'Duplicate local value definition',
  'Duplicate module call',
  'Duplicate output definition',
  'Duplicate variable declaration',
  'Error in function call',
  'Failed to download module',
  'Failed to install provider',
  'Failed to load plugin schemas',
  'Failed to query available provider packages',
  'Incompatible provider version',
  'Inconsistent conditional result types',
  'Incorrect attribute value type',
  'Instance cannot be destroyed',
  'Invalid block definition',
  'Invalid character',
  'Invalid count argument',
  'Invalid data source',
  'Invalid expression',
  'Invalid for_each argument',
  'Invalid function argument',
  'Invalid index',
  'Invalid multi-line string',
  'Invalid provider configuration',
  'Invalid reference',
  'Invalid resource type',
  'Invalid value for input variable',
  'Invalid value for variable',
  'Invalid version constraint',
  'Missing newline after argument',
  'Missing required argument',
  'Module not found',
  'Module output value precondition failed',
  'No configuration files',
  'No value for required variable',
  'Output refers to sensitive values',
  'Provider configuration not present',
  'Reference to undeclared input variable',
  'Reference to undeclared local value',
  'Reference to undeclared module',
  'Reference to undeclared resource',
  'Resource instance managed by newer provider version',
  'Resource postcondition failed',
  'Resource precondition failed',
  'Unclosed configuration block',
  'Unreadable module directory',
  'Unresolvable module version constraint',
  'Unsupported argument',
  'Unsupported attribute',
  'Unsupported block type',
  'Unterminated template string',
  'Variables not allowed',
]);
