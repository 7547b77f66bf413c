import { type Diagnostics, error, startOf, warning } from './diagnostics';
import { isTest, README } from './layout';
import { type Module, ofKind } from './outline';

const README_TOPICS = {
  Purpose: 'purpose',
  Input: 'input',
  Output: 'output',
  Effects: 'effect',
  'Failure and cancellation': 'failure|cancel',
  Dependencies: 'dependenc',
  Tests: 'test',
  Usage: 'usage',
};

/** A heading, a bold lead-in, a table's first cell, or the words before a colon. */
const LABEL = /^[ \t]*(?:#+(.*)|(?:[-*] +)?\*\*([^*\n]*)|\|([^|\n]*)|([^:\n]{1,40}):|(.+)\r?\n[=-]{3})/gm;

export function* checkReadme(text: string): Diagnostics {
  if (text.trim() === '') {
    yield error(startOf(README), 'blank_readme', `${README} is blank. Say what the program does and how to use it.`);
    return;
  }
  const labels = [...text.matchAll(LABEL)].map(([label]) => label).join('\n');
  const missing = Object.entries(README_TOPICS).filter(([, word]) => !new RegExp(`\\b(${word})`, 'i').test(labels));
  if (missing.length === 0) return;
  const topics = missing.map(([topic]) => topic).join(', ');
  yield warning(startOf(README), 'readme_topics', `${README} leaves topics out. Add a section on each of: ${topics}.`);
}

export function* adviseOn({ path, statements, compileError }: Module): Diagnostics {
  if (compileError) {
    const message = `This file parses, but importing it will fail: ${compileError.message}. Correct the statement.`;
    yield warning(compileError.at, 'will_not_compile', message);
  }
  if (!isTest(path)) return;
  for (const { at, name, assertions, callees } of ofKind(statements, 'function')) {
    if (!name.startsWith('test') || assertions === 0 || callees.join() !== 'callable') continue;
    const message = `${name} only checks callable(…), which proves no behaviour. Call the program and check its result.`;
    yield warning(at, 'callable_only_test', message);
  }
}
