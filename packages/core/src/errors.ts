export interface Location {
  file: string;
  line?: number;
}

/** A problem that the user can fix. It is shown as one message, with no stack trace. */
export class UserError extends Error {
  readonly location: Location | undefined;
  /** The message without its location. */
  readonly problem: string;

  constructor(problem: string, location?: Location) {
    super(location ? `${formatLocation(location)}: ${problem}` : problem);
    this.location = location;
    this.problem = problem;
  }
}

export function formatLocation({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function messageOf(error: unknown): string {
  return hasProperty(error, 'message') ? String(error.message) : String(error);
}

/** Whether a system call failed with one of these codes, such as ENOENT. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return hasProperty(error, 'code') && codes.includes(String(error.code));
}

/** What to tell the user. Only a fault of ours comes with its stack. */
export function explain(error: unknown): string {
  if (error instanceof UserError || hasProperty(error, 'syscall')) return messageOf(error);
  const details = hasProperty(error, 'stack') ? String(error.stack) : String(error);
  return `steadystate failed unexpectedly. Please report this.\n${details}`;
}

function hasProperty<Name extends string>(value: unknown, name: Name): value is Record<Name, unknown> {
  return typeof value === 'object' && value !== null && name in value;
}

type ErrorKind<Kind> = abstract new (...args: never[]) => Kind;

/** For `catch`: handles one kind of error, and throws any other again. */
export function handling<Kind extends Error, Result>(
  kind: ErrorKind<Kind>,
  handle: (error: Kind) => Result,
): (error: unknown) => Result {
  return (error) => {
    if (error instanceof kind) return handle(error);
    throw error;
  };
}

/** Undefined in place of an error of this kind. */
export function unless<Result>(kind: ErrorKind<Error>, work: Promise<Result>): Promise<Result | undefined> {
  return work.catch(handling(kind, () => undefined));
}
