// ncc copies each file that is named by a literal path into the bundle, so these cannot be a loop.
import { readFileSync } from 'node:fs';

export function shippedRecipeTexts(): Record<string, string> {
  return {
    'terraform-aws-eks-18': readFileSync(
      new URL('../../../../recipes/terraform-aws-eks-18.json5', import.meta.url),
      'utf8',
    ),
    'terraform-aws-eks-19': readFileSync(
      new URL('../../../../recipes/terraform-aws-eks-19.json5', import.meta.url),
      'utf8',
    ),
    'terraform-aws-eks-20': readFileSync(
      new URL('../../../../recipes/terraform-aws-eks-20.json5', import.meta.url),
      'utf8',
    ),
    'terraform-aws-eks-21': readFileSync(
      new URL('../../../../recipes/terraform-aws-eks-21.json5', import.meta.url),
      'utf8',
    ),
  };
}
