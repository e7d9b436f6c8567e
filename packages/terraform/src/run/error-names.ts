import type { ErrorText } from './error-text.ts';

const AWS_ACTION = String.raw`[A-Z][a-z]+(?:[A-Z][A-Za-z]{0,50}\d?)?`;

/** By cloud: the blocks whose errors are its own, and where those name what was denied. */
const DENIALS: [subject: RegExp, ...action: RegExp[]][] = [
  [
    /^aws(cc)?$/,
    new RegExp(String.raw`\bUser: arn:\S+ is not authorized to perform: ([a-z][a-z\d-]{1,30}:${AWS_ACTION})(?=[ .]|$)`),
    new RegExp(
      String.raw`\boperation error ([A-Z][\w ]{1,40}: ${AWS_ACTION}), https response error StatusCode: 40[03]\b`,
    ),
  ],
  [
    /^google$/,
    /\bgoogleapi: Error 403: .*?(?:Required '|Permission ['"]|does not have )([a-z]{2,30}(?:\.[a-zA-Z]{2,40}){2})['"]? (?:permission|denied|access)\b/,
  ],
  [
    /^(azurerm|azapi)$/,
    /does not have authorization to perform action '(Microsoft\.[A-Za-z]{2,40}(?:\/[A-Za-z]{2,50}){2,6})' over scope/,
  ],
];

// S3 may refuse these with no message, and their permissions have other names.
const PERMISSIONS: Partial<Record<string, string>> = {
  'S3: HeadObject': 's3:GetObject',
  'S3: GetObject': 's3:GetObject',
  'S3: HeadBucket': 's3:ListBucket',
  'S3: ListObjectsV2': 's3:ListBucket',
};

/** The action that a cloud denied. Another provider's error may quote anything, and so may parentheses. */
export function deniedAction({ words, subject }: ErrorText): string | undefined {
  const type = subject?.replace(/^(module\.[\w-]+(\[.*?\])?\.)*(data\.|ephemeral\.|provider\[".*\/)?/, '');
  const provider = type?.startsWith('terraform_remote_state.') ? undefined : type?.split(/[^a-z]/)[0];
  const said = words.replace(/\([^()]*\)/g, '');
  const action = DENIALS.filter(([own]) => provider === undefined || own.test(provider))
    .flatMap(([, ...patterns]) => patterns.map((pattern) => pattern.exec(said)?.[1]))
    .find(Boolean);
  return action && (PERMISSIONS[action] ?? action);
}

/** An output that the code asks of another state or of a module. A missing key of a map has the same words. */
export function missingOutput({ words, source }: ErrorText): { name: string; remedy: string } | undefined {
  const name = /^Error: Unsupported attribute This object does not have an attribute named "([\w-]{1,64})"/.exec(
    words,
  )?.[1];
  if (name === undefined) return undefined;
  const isAskedOf = (holder: string): boolean =>
    new RegExp(String.raw`(?<![\w.-])${holder}\.${name}(?![\w-])`).test(source);
  if (isAskedOf(String.raw`(data\.terraform_remote_state|dependency)\.[\w-]+(\[[^\]]*\])?\.outputs`))
    return { name, remedy: 'The state that it reads has no such output. Apply that state first, or correct the name.' };
  return isAskedOf(String.raw`module\.[\w-]+(\[[^\]]*\])?`)
    ? { name, remedy: 'The module has no such output. Add it, or correct the name.' }
    : undefined;
}
