/** The little of the toolkit that the stand-in actions need: loading all of it would triple their cost. */
import { appendFileSync } from 'node:fs';

export function variable(name: string): string {
  return process.env[name] ?? '';
}

export function input(name: string): string {
  return variable(`INPUT_${name.toUpperCase()}`).trim();
}

export function setOutput(name: string, value: string): void {
  appendFileSync(variable('GITHUB_OUTPUT'), `${name}=${value}\n`);
}

export function fail(message: string): never {
  console.log(`::error::${message}`);
  process.exit(1);
}

/** A line in the file from which the rig learns how the stand-ins were called. */
export function recordCall(action: string, inputNames: string[]): void {
  const inputs = Object.fromEntries(inputNames.filter(input).map((name) => [name, input(name)]));
  appendFileSync(variable('STAND_IN_CALLS'), `${JSON.stringify({ action, job: variable('GITHUB_JOB'), inputs })}\n`);
}
