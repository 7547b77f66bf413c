import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseYaml } from '../formats/declarative/yaml';
import { type Json, parseJson, stringifyJson } from '../json';
import { encodeText } from '../text';
import { isRecordingOf, recordingFile, testNameOf } from './names';
import { readRecording } from './read';
import type { Recording } from './recording';
import { writeRecording } from './write';
import { yamlText } from './yaml-text';

const PIECES = [
  ...[
    '\n',
    '\n',
    '\r\n',
    '\r',
    ' ',
    '  ',
    '\t',
    '\0',
    '\x1b',
    '\x7f',
    '\x85',
    '\xa0',
    '\u2028',
    '\u202e',
    '\ufeff',
    '\ud800',
  ],
  ...[': ', ':', ' #', '#', '- ', '? ', '---', '...', '|', '>', '"', "'", '\\', '&a', '*a', '!a', '%', '{', '[', ','],
  ...[
    'a',
    'word',
    'é',
    '日本',
    '😀',
    'true',
    'null',
    '~',
    '1',
    '0x1f',
    '1e3',
    '.inf',
    '__proto__',
    '<<',
    'k'.repeat(1100),
  ],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 }).map((pieces) => pieces.join(''));
const { json } = fc.letrec<{ json: Json }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(null, true, 0, -1.5, 1e20, 1e-7, 2n ** 64n),
    fc.array(tie('json'), { maxLength: 3 }),
    fc.array(fc.tuple(text, tie('json')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

test('any value is read as it was written, also after an editor has changed the line endings or tidied them', () => {
  const check = (value: Json) => {
    const written = yamlText({ value, after: 1 });
    expect(written).not.toMatch(/[^\S\n]\n/);
    for (const saved of [written, written.replaceAll('\n', '\r\n')]) {
      const { value: read, faults } = parseYaml(saved);
      expect([faults, stringifyJson(read)]).toEqual([[], stringifyJson({ value, after: 1 })]);
    }
  };
  fc.assert(fc.property(json, check), { seed: 20, numRuns: 1500 });
});

test('text of several lines stays on several lines', () => {
  expect(yamlText({ plain: 'a\n  b\n', csv: 'a,b\r\n 1,2\r\n' })).toBe(
    'plain: |\n  a\n    b\ncsv: "a,b\\r\\n\\\n  \\ 1,2\\r\\n"\n',
  );
});

const READ = { name: 'read', description: 'Reads a file.', parameters: { type: 'object' } };
const NOTE = { $file: 'note.txt', media_type: 'text/plain', text: 'The only copy' };
const TURNS = ['The task', 'First turn', 'Second turn'].map((content) => ({ role: 'user', content }));
const request = (turns: number, more = {}) => ({
  kind: 'effect' as const,
  tool: 'model_request',
  args: { system: 'Be brief.', messages: TURNS.slice(0, turns), tools: [READ], ...more },
  result: { text: `Reply ${turns}` },
});
const RECORDING: Recording = {
  input: { note: NOTE, other: { ...NOTE, text: 'A namesake' }, lookalike: { $file: 'unlisted' } },
  calls: [
    { kind: 'effect', tool: 'describe_tools', args: { names: ['read'] }, result: [{ ...READ, ability: 'read' }] },
    request(1),
    { kind: 'child', args: { program: 'inner' }, calls: [request(2), { kind: 'sleep', args: { durationMs: 5 } }] },
    request(3, { temperature: 0 }),
    { kind: 'ask', args: { prompt: 'Go?' }, error: { code: 'timeout', message: 'No answer came.' } },
  ],
  ending: { output: [NOTE, 2n ** 64n] },
};
const TEXT = writeRecording(RECORDING);
const read = (saved: string) => readRecording('a.b.recording.yaml', encodeText(saved));

test('a file says each long thing once, and is read whole', () => {
  for (const said of ['The only copy', 'Reads a file.', 'Be brief.', 'The task', 'First turn'])
    expect(TEXT.split(said), said).toHaveLength(2);
  for (const saved of [TEXT, `\ufeff${TEXT.replaceAll('\n', '\r\n')}`]) {
    const { lines: _, ...recording } = read(saved).recording ?? {};
    expect(parseJson(stringifyJson(recording).replace(/,"line":\d+/g, ''))).toEqual(RECORDING);
  }
});

test.each([
  ['recording: 1', 'recording: 2', 'needs a newer Repertoire'],
  ['  - call: ask', '  - call: asks', 'must be one of ask'],
  ['    continues: 1', '    continues: 7', 'No call above has "conversation: 7"'],
  ['      code: timeout', '      kode: timeout', 'Did you mean "code"'],
  ['  - call: ask', '<<<<<<< HEAD\n  - call: ask', 'not valid YAML'],
  ['    text: The only copy', '    base64: not base 64!', 'is not base64'],
])('%s, changed to %s, is reported at its line', (from, to, message) => {
  const line = TEXT.slice(0, TEXT.indexOf(`\n${from}`) + 1).split('\n').length;
  const { recording, diagnostics } = read(TEXT.replace(`\n${from}`, `\n${to}`));
  expect(recording).toBeUndefined();
  expect(diagnostics).toContainEqual(expect.objectContaining({ line, message: expect.stringContaining(message) }));
});

test('whatever lines are lost, it gives a recording or an error, and never throws', () => {
  const lines = TEXT.split('\n');
  const check = (from: number, count: number) => {
    const { recording, diagnostics } = read(lines.toSpliced(from, count).join('\n'));
    expect(recording === undefined).toBe(diagnostics.length > 0);
  };
  fc.assert(fc.property(fc.nat(lines.length), fc.nat(lines.length), check), { seed: 20, numRuns: 200 });
});

test('a recording belongs to one program', () => {
  const file = recordingFile({ kind: 'file' }, 'a.b.program.ts', 'first');
  expect([file, testNameOf(file)]).toEqual(['a.b.first.recording.yaml', 'first']);
  expect(['a.b.oaf', 'a.oaf', 'a.b.first.oaf'].map((entry) => isRecordingOf({ kind: 'file' }, entry, file))).toEqual([
    true,
    false,
    false,
  ]);
  expect(testNameOf(recordingFile({ kind: 'folder' }, 'a', 'first'))).toBe('first');
});
