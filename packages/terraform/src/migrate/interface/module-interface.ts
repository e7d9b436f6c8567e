import { groupBy } from '#core/collections';
import { HclParser } from '../../hcl/parser.ts';
import { attributeNamed, blocksOf, stringOf, type Attribute, type Expression } from '../../hcl/syntax.ts';
import type { Module, ModuleFile } from '../../modules/load.ts';
import { asType, constantOf } from './defaults.ts';

interface ModuleInput {
  /** Undefined when the input is required. */
  default: unknown;
  sensitive: boolean;
}

/** What a call can give a module, and get from it. */
export interface ModuleInterface {
  inputs: ReadonlyMap<string, ModuleInput>;
  outputs: ReadonlySet<string>;
}

interface Setting {
  attribute: Attribute;
  file: ModuleFile;
}

export async function interfaceOf({ files }: Pick<Module, 'files'>): Promise<ModuleInterface> {
  const parser = await HclParser.load();
  const variables = files.flatMap((file) => blocksOf(file.body, 'variable').map((block) => ({ block, file })));
  const inputs = new Map<string, ModuleInput>();
  for (const [name, blocks] of groupBy(variables, ({ block }) => block.labels[0] ?? '')) {
    // Override files come last.
    const [given, type, sensitive] = ['default', 'type', 'sensitive'].map((setting): Setting | undefined =>
      blocks
        .flatMap(({ block, file }) => {
          const attribute = attributeNamed(block, setting);
          return attribute ? { attribute, file } : [];
        })
        .at(-1),
    );
    inputs.set(name, {
      default: given && asType(valueOf(given), ...typeOf(type, parser)),
      sensitive: sensitive !== undefined && String(valueOf(sensitive)) !== 'false',
    });
  }
  const outputs = files.flatMap(({ body }) => blocksOf(body, 'output').flatMap(({ labels }) => labels));
  return { inputs, outputs: new Set(outputs) };
}

function valueOf({ attribute, file }: Setting): unknown {
  return file.path.endsWith('.json') ? JSON.parse(attribute.source) : constantOf(attribute.value, file.text);
}

/** The type's expression, and the text that it is in. JSON has it as a string. */
function typeOf(type: Setting | undefined, parser: HclParser): [Expression | undefined, string] {
  const source = stringOf(type?.attribute.value);
  if (source === undefined) return [type?.attribute.value, type?.file.text ?? ''];
  return [parser.readValue({ source, end: source.length, line: 1 }), source];
}
