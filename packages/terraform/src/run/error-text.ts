/** One error of a program, taken apart so that the user's code is not mistaken for the program's words. */
export interface ErrorText {
  /** What follows `Error: `. */
  summary: string;
  /** The program's words on one line, without the source and its values. What failed comes last, as `with ADDRESS`. */
  words: string;
  /** The resource, data source or provider that failed. */
  subject?: string;
  source: string;
  file?: string;
  line?: number;
  /** Any later one may be part of a value, or of a message that the user wrote. */
  isFirst: boolean;
}

// Terragrunt starts each line with a level, and a dependency's with its path and program too.
const LOG_PREFIX = /^(?:[\d:.]+ )?(?:ERRO\S*|STDERR) +(?:\[\S+\] )?(?:(?:terraform|tofu): )?/;
const PLACE = /^\s*on (.+?) line (\d+)[,:]/;
const SUBJECT = /^\s+with (\S.*),$/;
const SOURCE = /^\s*\d+: /;
const VALUE = /^\s+[├│]/;
const USERS_MESSAGE = /^(Invalid value for variable|.* (pre|post)condition failed)$/;
// An error can quote megabytes, and patterns take time. Its cause is at one end.
const END_LENGTH = 5000;

export function errorsIn(stderr: string): ErrorText[] {
  const lines = stderr.split(/\r?\n/).map((line) => line.replace(LOG_PREFIX, '').replace(/^│ ?/, ''));
  const text = lines.join('\n');
  // Warnings come before errors.
  const errors = text
    .slice(Math.max(0, text.search(/\bError: /)))
    .split(/^(?=Error: )/m)
    .map((error, index) => takenApart(error.split('\n'), index === 0));
  const users = errors.findIndex(({ summary }) => USERS_MESSAGE.test(summary));
  // From there on, the words may be anyone's.
  return users < 0
    ? errors
    : errors.slice(0, users + 1).map((error, index) => (index < users ? error : { ...error, words: '' }));
}

function takenApart(lines: string[], isFirst: boolean): ErrorText {
  const found = (pattern: RegExp): string[] => lines.map((line) => pattern.exec(line)).find(Boolean) ?? [];
  const [[, summary = ''], [, subject], [, file, line]] = [found(/^Error: (.*)/), found(SUBJECT), found(PLACE)];
  const own = lines.filter((each) => ![PLACE, SUBJECT, SOURCE, VALUE].some((pattern) => pattern.test(each)));
  const words = [...own, subject ? `with ${subject}` : ''].join(' ').replace(/\s+/g, ' ').trim();
  return {
    summary: summary.trim(),
    words: words.length > 2 * END_LENGTH ? `${words.slice(0, END_LENGTH)} ${words.slice(-END_LENGTH)}` : words,
    subject,
    source: lines.filter((each) => SOURCE.test(each)).join('\n'),
    ...(file !== undefined && { file, line: Number(line) }),
    isFirst,
  };
}
