import { jsonLanguage } from '@codemirror/lang-json';
import { markdownLanguage } from '@codemirror/lang-markdown';
import { pythonLanguage } from '@codemirror/lang-python';
import { yamlLanguage } from '@codemirror/lang-yaml';
import { classHighlighter, highlightCode } from '@lezer/highlight';
import { createElement, type ReactNode } from 'react';

const LANGUAGES = new Map([
  ['py', pythonLanguage],
  ['python', pythonLanguage],
  ['json', jsonLanguage],
  ['yaml', yamlLanguage],
  ['yml', yamlLanguage],
  ['md', markdownLanguage],
  ['markdown', markdownLanguage],
]);

/** Text in a language that has no grammar here comes back as it is. */
export function highlight(text: string, language: string): ReactNode {
  const parser = LANGUAGES.get(language)?.parser;
  if (!parser) return text;
  const pieces: ReactNode[] = [];
  highlightCode(
    text,
    parser.parse(text),
    classHighlighter,
    (code, className) => pieces.push(className ? createElement('span', { key: pieces.length, className }, code) : code),
    () => pieces.push('\n'),
  );
  return pieces;
}
