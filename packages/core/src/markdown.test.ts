import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { bullets, code, codeBlock, heading, issueLink, link, mention, paragraph, strong, table } from './document.ts';
import type { Block } from './document.ts';
import { toMarkdown } from './markdown.ts';

const FRAGMENTS = [
  ...'`*_~[]()<>!#@|\\&$:-+=."\' \t\n\r1aé',
  ...['```', '    ', '---', '1.', '1)', '&amp;', '&#64;', '<!--', '-->', '<b>', '[x]', '[^1]', '](u)', '\u001b[2J'],
  ...['@user', '#12', 'GH-12', 'https://example.com', 'www.example.com', 'a@example.com'],
];
const userText = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 6 }).map((parts) => parts.join(''));

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' };
const html = (markdown: string) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
const textOf = (page: string) => page.replace(/<[^>]*>/g, '').replace(/&\w+;/g, (entity) => ENTITIES[entity]);
const visible = (text: string) => text.replace(/[\s\p{Cc}\u2060]/gu, '');

const PLACES: [name: string, block: (a: string, b: string) => Block, tags: string, own?: string][] = [
  ['a paragraph', (a, b) => paragraph(a, b, ' end'), 'p', 'end'],
  ['a paragraph of its own', (a, b) => paragraph(a + b), 'p'],
  ['code beside text', (a, b) => paragraph(code(a), b), 'p'],
  ['text beside code', (a, b) => paragraph(a, code(b)), 'p'],
  ['code beside code', (a, b) => paragraph(code(a), code(b)), 'p'],
  ['strong text', (a, b) => paragraph(strong(a + b)), 'p strong'],
  ['a link', (a, b) => paragraph(a, link(b, `https://example.com/${a}`)), 'p a'],
  ['a heading', (a, b) => heading([a, b]), 'h3'],
  ['a list', (a, b) => bullets([a, b]), 'ul li li'],
  ['a table', (a, b) => table(['', ''], [[code(a), b]]), 'table thead tr th th tbody tr td td'],
  ['a code block', (a, b) => codeBlock(a + b), 'pre'],
];

test.each(PLACES)("users' text stays text in %s", (_, block, tags, own = '') => {
  const property = fc.property(userText, userText, (a, b) => {
    fc.pre(visible(a + b) !== '');
    const markdown = toMarkdown([block(a, b)]);
    const page = html(markdown);
    expect(page.match(/(?<=<)(?!code|\/)[^\s>]+/g)?.join(' ')).toBe(tags);
    expect(visible(textOf(page))).toBe(visible(a + b + own));
    // GitHub looks for these in the rendered text, outside code and links.
    expect(textOf(page.replace(/<(code|a)\b[^]*?<\/\1>/g, ' '))).not.toMatch(/@\w|#\d|\bGH-\d|:\/\//);
    expect(markdown).not.toContain('<!--');
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('only our own constructors mention and refer', () => {
  const text = toMarkdown([paragraph(issueLink(7), ' ', mention('@acme/api'), ' ', mention('@a [b](c)'), ' aws_s3')]);
  expect(text).toBe('#7 @acme/api `@a [b](c)` aws_s3');
});

test('long lists lose rows before anything else is lost', () => {
  const items = Array.from({ length: 5000 }, (_, index) => `é${index}`);
  const text = toMarkdown([bullets(items), paragraph('The remedy.')], 1000);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(1000);
  expect(text).toMatch(/^- é0\n[^]*and 4,\d+ more[^]*The remedy\.$/);
});

test('a block that can never fit is left out, and the rest is kept', () => {
  const text = toMarkdown([paragraph('Before.'), codeBlock('x'.repeat(5000)), paragraph('After.')], 200);
  expect(text).toMatch(/^Before\.\n\nAfter\.\n\n_Cut short/);
});
