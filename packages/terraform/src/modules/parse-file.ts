import { parseHclJson } from '../hcl/json.ts';
import { parseHcl } from '../hcl/parse.ts';
import type { HclFile } from '../hcl/syntax.ts';

/** Reads a Terraform, OpenTofu or Terragrunt file in the syntax that its name calls for. */
export function parseFile(text: string, file: string): Promise<HclFile> {
  return file.endsWith('.json') ? parseHclJson(text, file) : parseHcl(text, file);
}
