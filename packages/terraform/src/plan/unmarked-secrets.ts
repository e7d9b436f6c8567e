import { isObject } from '#core/collections';
import { unpacked } from './differences.ts';

// Marks do not cross from one state to another, and what is typed by hand has none. Names and forms tell a little.

const WORD = String.raw`(?:secret|token|passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd)|(?:private|api|secret|access)[_-]?key)`;
const NAME = new RegExp(`${WORD}$`, 'i');
const IN_TEXT = new RegExp(String.raw`${WORD}(?:["']? ?=|["']:|: ) ?["']?([^\s"';&,]+)|://[^\s/:@]*:([^\s/@]+)@`, 'gi');
// Such a name can also hold a flag, or say where the secret is.
const IS_NO_SECRET = /^(.{0,5}$|arn:|\$[{(A-Z])/;

/** The texts that a name such as `DB_PASSWORD` calls a secret, and the passwords in addresses, at any depth. */
export function namedSecrets(value: unknown, name = ''): string[] {
  const content = unpacked(value);
  if (Array.isArray(content)) return content.flatMap((item) => namedSecrets(item, name));
  if (isObject(content)) {
    const label = labelOf(content);
    return Object.entries(content).flatMap(([key, item]) =>
      namedSecrets(item, key === 'value' ? (label ?? name) : key),
    );
  }
  if (typeof content !== 'string') return [];
  const found = NAME.test(name) ? [content] : [...content.matchAll(IN_TEXT)].map(([, one, other = '']) => one ?? other);
  return found.filter((text) => !IS_NO_SECRET.test(text));
}

/** What an item such as `{ name = "LEVEL", value = "debug" }` is called. */
export function labelOf(item: unknown): string | undefined {
  return isObject(item) ? [item.name, item.key].find((label) => typeof label === 'string') : undefined;
}

/** Whether it has base64 of text or of gzip, as `user_data` does. That tells a reader nothing, and can hold anything. */
export function holdsEncodedText(text: string): boolean {
  const starts = [...text.matchAll(/([A-Za-z\d+/]{16})[A-Za-z\d+/]*/g)].map(([, start = '']) => start);
  return starts.some((start) => start.startsWith('H4sI') || /^[ -~\t\r\n]+$/.test(atob(start)));
}
