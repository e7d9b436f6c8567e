import { unique } from '#core/collections';
import { shortened } from '#core/words';

const LONGEST_CAUSE = 1000;
const LONGEST_SEARCH = 20_000;

/** What the program said, without its warnings and Go's stack trace. Only for builds that have no Secret to quote. */
export function wholeCause(stderr: string): string {
  const [message = ''] = stderr.split(/^goroutine \d+/m, 1);
  const lines = message.split('\n').map((line) => line.trim().replace(/^error: | \[recovered\]$/gi, ''));
  return shortened(unique(lines.filter((line) => line && !/^(# )?warning\b/i.test(line))).join(' '), LONGEST_CAUSE);
}

/**
 * Phrases of kustomize that have no room for a value. Its errors quote manifests, patches and literals, often with no
 * delimiter, so picking out what is safe works where cutting out what is not cannot.
 */
const SAFE_PHRASES = [
  /panic: runtime error(: (index out of range|slice bounds out of range|invalid memory address))?/,
  /(?<=resources from ')[\w./-]+(?=')|(?<=YAML file \[)[\w./-]+(?=\])/,
  /(?<=lstat )[\w./-]+\.(ya?ml|json|env|properties)(?=: no such file)/,
  /no such file or directory|permission denied|cycle detected|is not in or below/,
  /unable to find one of 'kustomization\.yaml'/,
  /MalformedYAMLError|yaml: line \d+|unknown anchor|already defined at line \d+|cannot unmarshal/,
  /did not find expected (key|node content)|could not find expected ':'|mapping values are not allowed/,
  /found character that cannot start any token|found unexpected end of stream/,
  /json: unknown field "[a-zA-Z]+"|unknown (command|flag|shorthand flag)(: --[a-z_-]+)?/,
  /missing (metadata\.name|kind)|invalid literal source|is not a valid key name|illegally repeats the key/,
  /illegal base64 data|invalid utf8 bytes/,
  /may not add resource with an already registered id|does not exist; cannot merge or replace/,
  /failed to find unique target for patch( [\w.~|/[\]-]+)?|no resource matches strategic merge patch/,
  /(add|remove|replace) operation does not apply|unable to parse SM or JSON patch/,
  /unable to find field|nothing selected by|external plugins disabled|unable to load (external|exec) plugin/,
  /must specify --enable-helm|executable file not found|failed to run '[\w./-]*git fetch|hit \w+ timeout/,
];

const SAFE_PHRASE = new RegExp(SAFE_PHRASES.map(({ source }) => source).join('|'), 'g');

/** The parts of a message that are known to hold no value, in their order. Empty if there are none. */
export function knownCause(stderr: string): string {
  return unique(stderr.slice(0, LONGEST_SEARCH).match(SAFE_PHRASE) ?? []).join(': ');
}
