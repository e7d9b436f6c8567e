import {
  collectionOf,
  constant,
  evaluate,
  stringsOf,
  UNKNOWN,
  type Collection,
  type EvalContext,
} from '../hcl/evaluate.ts';
import type { Expression } from '../hcl/syntax.ts';
import type { ModuleNode } from './graph.ts';
import { absolute, toAbsolute } from './reads.ts';

/** The scope of one module's expressions, run from one root. */
export class ModuleContext implements EvalContext {
  readonly node: ModuleNode;
  readonly root: string;
  /** Whether another root could get another answer. */
  usedRoot = false;
  /** Whether an answer rests on where the module is, or where Terraform runs. */
  usedPaths = false;
  #locals: Collection | undefined;

  constructor(node: ModuleNode, root: string) {
    this.node = node;
    this.root = root;
  }

  async paths(expression: Expression): Promise<string[]> {
    const paths = stringsOf(await evaluate(expression, this));
    this.usedRoot ||= paths.some((path) => !path.startsWith('/') && !path.startsWith(UNKNOWN));
    return paths;
  }

  variable(name: string): Collection[] | undefined {
    if (name === 'local') {
      return [
        (this.#locals ??= collectionOf(
          this.node.files.flatMap(({ facts }) => facts.locals),
          this,
        )),
      ];
    }
    if (name !== 'path') return undefined;
    this.usedPaths = true;
    const path = new Map([
      ['module', constant(this.node.directory === this.root ? '.' : absolute(this.node.directory))],
      ['root', constant('.')],
      ['cwd', () => Promise.resolve(this.call('abspath', ['.']) ?? [])],
    ]);
    return [path];
  }

  call(name: string, [path = UNKNOWN]: readonly string[]): string[] | undefined {
    if (name !== 'abspath') return undefined;
    this.usedPaths = true;
    this.usedRoot ||= !path.startsWith('/');
    return [toAbsolute(path, this.root)];
  }
}
