import { custom, list, text } from '#core/inputs';

// GitHub's 50 characters, less our longest suffix.
const LONGEST_LABEL = 38;

function labelName(name: string): string {
  if (name.length <= LONGEST_LABEL && !/[,\n]/.test(name)) return name;
  throw new Error(`must be one label of at most ${LONGEST_LABEL} characters, with no comma.`);
}

function handle(name: string): string {
  if (/^@?[\w-]+(\/[\w.-]+)?$/.test(name)) return name.replace(/^@?/, '@');
  throw new Error(`must list logins or org/team names, not "${name}".`);
}

export const branchInput = text({
  description: "The branch that you apply. Only its drift gets issues. By default the repository's default branch.",
  placeholder: 'NAME',
});

/** For the jobs that keep drift issues or answer on them. */
export const issueInputs = {
  label: custom(labelName, {
    description: 'The label by which issues are found again. Use the same one on pull requests and in sweeps.',
    default: 'steadystate',
    placeholder: 'NAME',
  }),
  'fallback-assignees': list(
    { description: 'Logins or `org/team` names to assign when no owner can be.', placeholder: 'LOGIN' },
    handle,
  ),
};
