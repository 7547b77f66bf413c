import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';

import { encodeText } from '#shared/text';
import { readCases } from './file';

const read = (text: string, file = 'cases.yaml') => readCases(file, encodeText(text));

test.each([
  ['exact: {contains: a}', 'exact', { contains: 'a' }],
  ['equals: null', 'exact', null],
  ['expected: [1, 2]', 'exact', [1, 2]],
  ['expect: {total: 12345678901234567890}', 'exact', { total: 12345678901234567890n }],
  ['expected_output: a', 'exact', 'a'],
  ['output: a', 'exact', 'a'],
  ['contains: 1.50', 'contains', '1.50'],
  ['expect: {contains: [007]}', 'contains', '007'],
  ['checks: [{contains: a}]', 'contains', 'a'],
  ['assert: [{type: contains, value: 42}]', 'contains', '42'],
  ['checks: [{kind: exact, expected: 1.50}]', 'exact', 1.5],
  ['check: {schema: {type: string}}', 'schema', { type: 'string' }],
  ['rubric: Is kind', 'judge', 'Is kind'],
  ['expect: [{judge: Is kind}]', 'judge', 'Is kind'],
])('%s is a check', (line, kind, expected) => {
  expect(read(`- input: {}\n  ${line}`)[0]?.checks).toEqual([{ kind, expected }]);
});

test.each([
  ['- input: 1\n  contians: a', 'cases.yaml:2:3: "contians" is not a key here. Did you mean "contains"?'],
  ['- input: 1\n  expect:\n    contains: a\n    regex: b', 'cases.yaml:4:5: "regex" is not a key here. Remove it'],
  ['- input: 1\n  checks:\n    - {type: regex, value: b}', 'cases.yaml:3:14: The type of a check is one of'],
  ['- input: 1\n  schema:\n    type: text', 'cases.yaml:3:11: schema.type must be one of'],
  ['- input: 1\n  contains: ""', 'cases.yaml:2:13: A contains check needs the text'],
  ['- input: 1\n  check: {type: contains, value: 1.50}', 'in quotes'],
  ['- input: 1\n  judge: []', 'cases.yaml:2:3: A judge check needs'],
  ['- input: 1\n- name: b', 'cases.yaml:2:3: This case has no input.'],
  ['- {name: a, input: 1}\n- {name: a, input: 2}', 'cases.yaml:2:10: An earlier case is called "a" too.'],
  ['- input: 0.12345678901234567890123', 'Put it in quotes'],
  ['- message: Hi', `"message" is not a key here. Put the program's own fields under "input".`],
  ['- Hello', 'cases.yaml:1:3: A case is an object'],
  ['input: 1', 'must be a list of cases'],
  ['cases: [{input: 1}]\nmodel: a', 'cases.yaml:2:1: "model" is not a key here.'],
  ['# Nothing yet', 'There is no case here.'],
  ['', 'There is no case here.'],
  ['{"input": 1}\n\n{"input": 2, "nmae": "b"}', 'cases.yaml:3:14: "nmae" is not a key here. Did you mean "name"?'],
  ['{"input": 1}\r\n{"input": 2,}', 'cases.yaml:2:13: This is not valid JSON'],
  ['- input: 1\n'.repeat(1001), 'limit of 1,000'],
])('%#: a mistake is refused with its place', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a table is refused as what it is', () => {
  expect(() => read('task,expected\nHi,Ho', 'cases.CSV')).toThrow('cases.CSV is a table.');
});

test('a case goes by its name, its id, or else its number', () => {
  const cases = read(
    '- {name: 007, input: 1}\n- {name: null, input: 1}\n- {name: " ", input: 1}\n- {id: 04, description: Why, input: 1}',
  );
  expect(cases.map(({ name }) => name)).toEqual(['007', 'case 2', 'case 3', '04']);
});

test('the same cases read alike in each format, however the file was saved', () => {
  const values = [
    fc.string({ unit: 'grapheme' }),
    fc.integer(),
    fc.boolean(),
    fc.constantFrom(null, 0.1, 'a\nb\n', '1', 'no'),
  ];
  const value = fc.anything({ maxDepth: 2, values });
  const cases = fc.array(fc.record({ input: value, exact: value }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(cases, fc.constantFrom('', '\uFEFF'), fc.constantFrom('\n', '\r\n'), (given, mark, lineEnd) => {
      const texts = {
        'a.json': JSON.stringify(given, null, 1),
        'b.json': JSON.stringify({ cases: given }),
        'b.jsonl': JSON.stringify(given, null, 1),
        'c.jsonl': `${given.map((each) => JSON.stringify(each)).join('\n')}\n`,
        'd.yaml': stringify(given, { aliasDuplicateObjects: false }),
      };
      for (const [file, text] of Object.entries(texts)) {
        const found = read(mark + text.replaceAll('\n', lineEnd), file);
        expect(found.map(({ input, checks }) => ({ input, exact: checks[0]?.expected }))).toEqual(given);
      }
    }),
    { seed: 20, numRuns: 30 },
  );
});

test('any shape of case is read, or refused as a mistake', () => {
  const key = fc.constantFrom('input', 'name', 'expect', 'checks', 'type', 'value', 'schema', 'contains', '__proto__');
  fc.assert(
    fc.property(fc.array(fc.object({ key, maxDepth: 3 }), { maxLength: 3 }), (given) => {
      try {
        read(JSON.stringify(given), 'a.json');
      } catch (error) {
        expect(error).toMatchObject({ code: 'invalid_cases' });
      }
    }),
    { seed: 20, numRuns: 150 },
  );
});
