import { paragraph } from '#core/document';
import { formatLocation } from '#core/errors';
import type { Outcome } from '#core/job';
import { printable, type Log } from '#core/log';
import { toTerminal } from '#core/terminal';

/** In a workflow's `run:` step, the runner reads our output for commands. */
function inert(text: string): string {
  if (!process.env.GITHUB_ACTIONS) return printable(text);
  return printable(text)
    .replaceAll('##[', '## [')
    .replace(/^([^\S\n]*)::/gm, '$1: :');
}

export const log: Log = {
  info: (message) => void process.stderr.write(`${inert(message)}\n`),
  warning: (message, location) => log.info(`warning: ${location ? `${formatLocation(location)}: ` : ''}${message}`),
  details: (title, text) => log.info(`${title}\n${text.trimEnd().replace(/^(?=.)/gm, '    ')}`),
};

export function printOutcome(outcome: Outcome, { json }: { json?: boolean }): void {
  const failed = outcome.status === 'failed';
  if (json) {
    const document = JSON.stringify(outcome.json ?? outcome.outputs, null, 2);
    process.stdout.write(`${document.replaceAll('##[', '##\\u005b')}\n`);
    if (outcome.status !== 'ok') log.info(failed ? `error: ${outcome.headline}` : outcome.headline);
    return;
  }
  const color = process.stdout.isTTY && process.stdout.hasColors();
  const blocks = [...(outcome.details ?? []), ...(failed ? [] : [paragraph(outcome.headline)])];
  const text = toTerminal(blocks, { color });
  if (text) process.stdout.write(`${color ? text : inert(text)}\n`);
  if (failed) log.info(`error: ${outcome.headline}`);
}
