// ncc copies each file that is named by a literal path into the bundle, so these cannot be a loop.
export const SHIPPED_RECIPES = new Map([
  ['terraform-aws-eks-18', new URL('../../../../../recipes/terraform-aws-eks-18.json5', import.meta.url)],
  ['terraform-aws-eks-19', new URL('../../../../../recipes/terraform-aws-eks-19.json5', import.meta.url)],
  ['terraform-aws-eks-20', new URL('../../../../../recipes/terraform-aws-eks-20.json5', import.meta.url)],
  ['terraform-aws-eks-21', new URL('../../../../../recipes/terraform-aws-eks-21.json5', import.meta.url)],
]);
