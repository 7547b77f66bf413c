import { javascriptLanguage, typescriptLanguage } from '@codemirror/lang-javascript';
import { jsonLanguage } from '@codemirror/lang-json';
import { markdownLanguage } from '@codemirror/lang-markdown';
import { pythonLanguage } from '@codemirror/lang-python';
import { yamlLanguage } from '@codemirror/lang-yaml';
import { type Language, StreamLanguage } from '@codemirror/language';
import { toml } from '@codemirror/legacy-modes/mode/toml';
import { classHighlighter, highlightTree } from '@lezer/highlight';
import { createElement, type ReactNode } from 'react';
import type { Color } from '#shared/formats/highlighting';
import { highlightingOf } from '../formats';

export const tomlLanguage = StreamLanguage.define(toml);

const LANGUAGES = new Map<string, Language>([
  ['toml', tomlLanguage],
  ['py', pythonLanguage],
  ['python', pythonLanguage],
  ...['ts', 'mts', 'cts', 'typescript'].map((name) => [name, typescriptLanguage] as const),
  ...['js', 'mjs', 'cjs', 'javascript'].map((name) => [name, javascriptLanguage] as const),
  ['json', jsonLanguage],
  ['yaml', yamlLanguage],
  ['yml', yamlLanguage],
  ['md', markdownLanguage],
  ['markdown', markdownLanguage],
]);

export function colorsOf(text: string, language: string): Iterable<Color> {
  const own = highlightingOf(language);
  if (own) return own.colors(text);
  const colors: Color[] = [];
  const tree = LANGUAGES.get(language)?.parser.parse(text);
  if (tree) highlightTree(tree, classHighlighter, (from, to, className) => colors.push({ from, to, className }));
  return colors;
}

/** Text in a language that has no grammar here stays plain. */
export function highlight(text: string, language: string): ReactNode {
  const pieces: ReactNode[] = [];
  let done = 0;
  for (const { from, to, className } of colorsOf(text, language)) {
    pieces.push(text.slice(done, from), createElement('span', { key: from, className }, text.slice(from, to)));
    done = to;
  }
  return [...pieces, text.slice(done)];
}
