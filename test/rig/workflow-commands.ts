/** What the runner reads from a step: commands in its output, and the files named by GITHUB_OUTPUT and its kin. */

export interface WorkflowCommand {
  name: string;
  properties: Record<string, string>;
  message: string;
}

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  message: string;
  title?: string;
  file?: string;
  line?: number;
}

// The runner prints a line with any other name as plain text.
const KNOWN = new Set(
  `add-mask add-matcher add-path debug echo endgroup error group notice remove-matcher
   save-state set-env set-output stop-commands warning`.split(/\s+/),
);

const SYNTAXES = [
  { pattern: /^\s*::(.*?)::(.*)$/s, separator: ',', inMessage: /%(0D|0A|25)/g, inProperty: /%(0D|0A|3A|2C|25)/g },
  { pattern: /##\[(.*?)\](.*)$/s, separator: ';', inMessage: /%(0D|0A|3B|5D|25)/g, inProperty: /%(0D|0A|3B|5D|25)/g },
];

function parseLine(line: string, isKnown: (name: string) => boolean): WorkflowCommand | undefined {
  for (const { pattern, separator, inMessage, inProperty } of SYNTAXES) {
    const [, head, message] = pattern.exec(line) ?? [];
    if (head === undefined || message === undefined) continue;
    const [word = '', ...rest] = head.split(' ');
    const name = word.toLowerCase();
    if (!isKnown(name)) continue;
    const properties: Record<string, string> = {};
    for (const pair of rest.join(' ').trim().split(separator)) {
      const [, key, value] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
      if (key && value) properties[key] = value.replace(inProperty, decodeURIComponent);
    }
    return { name, properties, message: message.replace(inMessage, decodeURIComponent) };
  }
  return undefined;
}

/** The commands that the runner would obey in one stream. `stop-commands` is listed; what it silences is not. */
export function parseCommands(output: string): WorkflowCommand[] {
  const commands: WorkflowCommand[] = [];
  let resumeToken: string | undefined;
  for (const line of output.split(/\r\n|\r|\n/)) {
    const command = parseLine(line, (name) => KNOWN.has(name) || name === resumeToken);
    if (command === undefined) continue;
    if (resumeToken === undefined) {
      commands.push(command);
      if (command.name === 'stop-commands') resumeToken = command.message.toLowerCase();
    } else if (command.name === resumeToken) {
      resumeToken = undefined;
    }
  }
  return commands;
}

export function annotationsOf(commands: WorkflowCommand[]): Annotation[] {
  return commands.flatMap(({ name, message, properties: { title, file, line } }) => {
    if (name !== 'error' && name !== 'warning' && name !== 'notice') return [];
    return {
      level: name,
      message,
      ...(title && { title }),
      ...(file && { file }),
      ...(line && { line: Number(line) }),
    };
  });
}

/** Reads `name=value` lines and `name<<DELIMITER` blocks. Throws where the runner would fail the step. */
export function parseOutputFile(text: string): Record<string, string> {
  const values: Record<string, string> = {};
  const lines = text.split('\n');
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (line === '') continue;
    const [, name, operator, rest = ''] = /^(.+?)(=|<<)(.*)$/s.exec(line) ?? [];
    if (name === undefined) throw new Error(`The runner cannot read this output line: ${line}`);
    if (operator === '=') {
      values[name] = rest;
      continue;
    }
    const end = lines.indexOf(rest, index + 1);
    if (end < 0) throw new Error(`The output ${name} lacks its closing delimiter.`);
    values[name] = lines.slice(index + 1, end).join('\n');
    index = end;
  }
  return values;
}
