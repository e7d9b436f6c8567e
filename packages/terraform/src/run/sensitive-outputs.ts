import * as v from 'valibot';

const outputsSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.record(v.string(), v.object({ sensitive: v.boolean(), value: v.unknown() })),
);

/** The sensitive values in what `output -json` prints. Terragrunt hands them to a unit without their marks. */
export function sensitiveOutputs(printed: string): unknown[] {
  const outputs = v.safeParse(outputsSchema, printed);
  return outputs.success
    ? Object.values(outputs.output).flatMap(({ sensitive, value }) => (sensitive ? [value] : []))
    : [];
}
