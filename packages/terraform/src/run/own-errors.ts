import type { KnownError } from './known-errors.ts';

// Failures that usually lie in one state's own code, so that equal words do not show a common cause.

const IDENTIFIER = String.raw`[A-Za-z_][\w-]{0,63}`;

/** For an error whose detail opens with `detail`, in which NAME stands for the name. */
function detailed(summary: string, detail: string, remedy: string): KnownError {
  return [new RegExp(`^Error: ${summary} ${detail.replace('NAME', `(?<name>${IDENTIFIER})`)}`), summary, remedy];
}

const DECLARE = 'Declare it, or correct the reference.';
const CHECK_SOURCE = 'Check its source and version, and that the plan may read it.';
const CHECK_DOCS = 'Correct or remove it: the version in use does not know it.';
const SET_VARIABLE = 'Give it a value in a var file, or with "env" or "varFiles" in the config.';
const FILE_REMEDY = 'A file that it reads does not exist. Commit it, or build it before the plan.';

/** What more can be said of an error with a fixed summary. */
export const DETAILS: KnownError[] = [
  detailed('Unsupported argument', 'An argument named "NAME" is not expected here', CHECK_DOCS),
  detailed('Unsupported block type', 'Blocks of type "NAME" are not expected here', CHECK_DOCS),
  detailed(
    'Unsupported attribute',
    'This object has no argument, nested block, or exported attribute named "NAME"',
    CHECK_DOCS,
  ),
  detailed('Invalid resource type', String.raw`The provider \S+ does not support resource type "NAME"`, CHECK_DOCS),
  detailed('Invalid data source', String.raw`The provider \S+ does not support data source "NAME"`, CHECK_DOCS),
  detailed('Call to unknown function', 'There is no function named "NAME"', CHECK_DOCS),
  detailed(
    'Value for unconfigurable attribute',
    `Can't configure a value for "NAME"`,
    'Remove it: the provider sets it.',
  ),
  detailed('Missing required argument', 'The argument "NAME" is required', 'Add it to the block.'),
  detailed(
    'Missing Required Value',
    'The attribute "NAME" is required by the backend',
    'Add it to the backend, or to "backendConfig" in the config.',
  ),
  detailed('No value for required variable', 'The root module input variable "NAME" is not set', SET_VARIABLE),
  detailed('Reference to undeclared input variable', 'An input variable with the name "NAME"', DECLARE),
  detailed('Reference to undeclared local value', 'A local value with the name "NAME"', DECLARE),
  detailed('Reference to undeclared module', 'No module call named "NAME"', DECLARE),
  detailed(
    'Reference to undeclared resource',
    String.raw`(A|There is no) (managed|data) resource "\w+" "NAME"`,
    DECLARE,
  ),
  detailed('Failed to download module', 'Could not download module "NAME"', CHECK_SOURCE),
  detailed('Invalid function argument', 'Invalid value for "path" parameter: no file exists at', FILE_REMEDY),
  detailed('Error in function call', String.raw`Call to function "\w+" failed: open .*: no such file`, FILE_REMEDY),
  detailed(
    'Error in function call',
    'Call to function "find_in_parent_folders" failed',
    'No parent folder has the file that it looks for. Correct the name.',
  ),
  detailed(
    'Error in function call',
    'Call to function "get_env" failed',
    'An environment variable is not set. Set it with "env" in the config.',
  ),
  detailed('Error in function call', 'Call to function "NAME" failed', 'Correct its arguments.'),
];

/** For a fixed summary of which `DETAILS` says nothing. */
export const REMEDIES: Partial<Record<string, string>> = {
  'Backend initialization required': 'Check the backend, and "backendConfig" in the config.',
  'Cannot import non-existent remote object': 'Correct the id, or remove the import block.',
  'Error accessing remote module registry': "Check the registry's status, and the plan's token for it.",
  'Failed to download module': CHECK_SOURCE,
  'Failed to install provider': "Check the registry's status, and the runner's network.",
  'Failed to load plugin schemas': "A provider did not start. Check the runner's memory and platform.",
  'Failed to query available provider packages': "Check the provider's source and version, and the registry's status.",
  'Failed to resolve provider packages': "Check the provider's source and version, and the registry's status.",
  'Incompatible provider version': 'Use a version that has a package for this platform and program.',
  'Instance cannot be destroyed': 'The plan would destroy what prevent_destroy guards. Undo what forces that.',
  'Invalid value for input variable': 'Give it a value of its type.',
  'Invalid value for variable': 'Give it a value that its validation accepts.',
  'Module not found': CHECK_SOURCE,
  'Plugin did not respond': "A provider crashed or was killed. Check the runner's memory.",
  'Provider configuration not present': 'Put the provider block back until its resources are gone.',
  'Provider produced invalid plan': 'Try another version of the provider.',
  'Required plugins are not installed': 'Run "steadystate lock".',
  'Required variable not set': SET_VARIABLE,
  'Resource instance managed by newer provider version': 'Raise the provider to the version that last applied.',
  'Resource postcondition failed': 'See what the condition asks for.',
  'Resource precondition failed': 'See what the condition asks for.',
  'Unable to find remote state': "Apply the state that it reads, or correct the data source's key and workspace.",
  'Unreadable module directory': "Correct the module's source, or commit its directory.",
  'Unresolvable module version constraint': 'Ask for a version that the module has.',
};

const SEE_TEXT = 'The text is withheld, as it can hold values.';

/** Tried last. These see the `with` line, which says what failed, at the end of the text. */
export const OWN_SYMPTOMS: KnownError[] = [
  [
    /resolving dependency "(?<name>[\w-]{1,64})" outputs: \S+ is a dependency of .* but detected no outputs|but detected no outputs/,
    'A Terragrunt dependency has not been applied.',
    'Apply it first, or give it mock_outputs.',
  ],
  [
    /resolving dependency "(?<name>[\w-]{1,64})" outputs: \S+ does not exist/,
    'A Terragrunt dependency does not exist.',
    'Correct its config_path.',
  ],
  [
    /There is no variable named "dependency"/,
    "A Terragrunt dependency's outputs could not be read.",
    'Plan that unit to see why.',
  ],
  [
    /Errors encountered running \w+_hooks|Hook "[^"]*" .* exited with/,
    'A Terragrunt hook failed.',
    'Run its command to see why.',
  ],
  [
    /Unsupported state file format/,
    'The stored state cannot be read.',
    "Check the backend's key, or restore an earlier version of the state.",
  ],
  [/no such file or directory/, 'A file does not exist.', 'Commit it, or build it before the plan.'],
  [
    /(multiple .*(matched|found)|more than one result|too many results).* with (\S+\.)?data\./i,
    'A data source found more than one match.',
    'Narrow its filters.',
  ],
  [
    /(no matching|no results|couldn't find|not found|does not exist|empty result|Error 404).* with (\S+\.)?data\./i,
    'A data source found nothing.',
    'Check its filters, the account and the region, and that what it looks for still exists.',
  ],
  [
    /^Error: (expected \S+ to |invalid value for |"\S+" (\(.*\) )?(contains an|is an|is not a|must|cannot|doesn't) ).* with /,
    "A provider refused an argument's value.",
    'Correct it.',
  ],
  [/^Error: External Program Execution Failed/, "An external data source's program failed.", 'Run it to see why.'],
  [
    / with (\S+\.)?provider\["[^"]*\/(?<name>[\w-]{1,64})"\]\S*$/,
    'A provider could not be configured.',
    `Check its block and its credentials. ${SEE_TEXT}`,
  ],
  [
    /^(Error: )?(Failed to get existing workspaces|Error (refreshing|loading) state|Failed to load state)\b.*(StatusCode[:=] ?|response code )(?<name>[45]\d\d)\b/,
    'The backend answered with an error.',
    `Check its settings and its status. ${SEE_TEXT}`,
  ],
  // Terraform adds this to a provider's own error, so it says less than any of the above.
  [
    /Error: Invalid provider configuration/,
    'Invalid provider configuration',
    'Add a provider block with what it requires.',
  ],
];
