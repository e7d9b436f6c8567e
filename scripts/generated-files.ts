import { readFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { dump } from 'js-yaml';
import { format, resolveConfig } from 'prettier';
import { configSchema } from '#core/config';
import type { Input } from '#core/inputs';
import type { JobSpec } from '#core/job';
import { spec as driftCommandSpec } from '#jobs/drift-command/spec';
import { spec as planEnvSpec } from '#jobs/plan-env/spec';
import { recipeSchema } from '#terraform/migrate/recipes/recipe';
import { commands } from '../packages/cli/src/commands.ts';

/** The files that are made from declarations, by path, as they should be. `only` limits them to some actions. */
export async function generatedFiles(only: readonly string[] = []): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const spec of [...commands.map((command) => command.spec), planEnvSpec, driftCommandSpec]) {
    if (!spec.action || (only.length > 0 && !only.includes(spec.action))) continue;
    const readme = `actions/${spec.action}/README.md`;
    files.set(`actions/${spec.action}/action.yml`, actionYaml(spec, spec.action));
    files.set(readme, withTables(readFileSync(readme, 'utf8'), spec));
  }
  const schema = toJsonSchema(configSchema, { typeMode: 'input', ignoreActions: ['check'] });
  files.set('schemas/steadystate.schema.json', JSON.stringify({ title: 'steadystate.json5', ...schema }, null, 2));
  const recipe = toJsonSchema(recipeSchema, { typeMode: 'input' });
  files.set('schemas/recipe.schema.json', JSON.stringify({ title: 'steadystate recipe', ...recipe }, null, 2));

  for (const [filepath, text] of files) {
    files.set(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
  }
  return files;
}

function actionInputs(spec: JobSpec): [string, Input<unknown>][] {
  return Object.entries(spec.inputs).filter(([, input]) => input.only !== 'command');
}

function actionYaml(spec: JobSpec, action: string): string {
  const inputs = actionInputs(spec).map(([name, input]): [string, object] => [
    name,
    { description: input.description, required: input.required, default: input.actionDefault ?? input.default },
  ]);
  const outputs = Object.entries(spec.outputs).map(([name, description]): [string, object] => [name, { description }]);
  const metadata = {
    name: `steadystate ${action}`,
    description: spec.description,
    inputs: Object.fromEntries(inputs),
    outputs: Object.fromEntries(outputs),
    runs: { using: 'node24', main: `../../dist/${action}/index.js` },
  };
  return `# Made by \`npm run generate\` from the job's spec.ts.\n${dump(metadata, { lineWidth: -1, skipInvalid: true })}`;
}

/** Fills the README between `<!-- inputs -->` and `<!-- /inputs -->`, and likewise for outputs. */
function withTables(readme: string, spec: JobSpec): string {
  const defaultOf = (input: Input<unknown>): string => {
    const value = input.actionDefault ?? input.default;
    return value ? `\`${value.replaceAll('\n', ', ')}\`` : input.required ? 'required' : '';
  };
  const inputs = actionInputs(spec).map(([name, input]) => [`\`${name}\``, defaultOf(input), input.description]);
  const outputs = Object.entries(spec.outputs).map(([name, description]) => [`\`${name}\``, description]);
  const withInputs = fill(readme, 'inputs', [['Input', 'Default', 'Description'], ...inputs]);
  return fill(withInputs, 'outputs', [['Output', 'Description'], ...outputs]);
}

function fill(readme: string, name: string, [header = [], ...rows]: string[][]): string {
  const section = new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, 's');
  if (!section.test(readme)) throw new Error(`An action's README lacks <!-- ${name} --> and <!-- /${name} -->.`);
  const lines = [header, header.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
  );
  return readme.replace(section, () => `<!-- ${name} -->\n\n${lines.join('\n')}\n\n<!-- /${name} -->`);
}
