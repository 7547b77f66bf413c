import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectEditorSchema } from '#test/editor-schema';
import { ROOT } from '#test/environment';
import { programSource } from '#test/files';
import { schemaIssues } from '../../schema';
import { colossusFormat as format } from '.';
import { workflowShape } from './definition';

const cases = JSON.parse(readFileSync(`${ROOT}/test/cases/colossus.json`, 'utf8'));
const validate = (text) => format.validate(programSource('a.yaml', { 'a.yaml': text }));
const found = async (text) =>
  (await validate(text)).diagnostics.map((d) => `${d.line}:${d.column} ${d.severity} ${d.code} ${d.message}`);

/** The steps start on line 10. */
const file = (steps, inputs = '{}') => `apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata: {name: a, version: 1.10, description: A}
inputs: ${inputs}
outputs: {}
capabilities: [workflow.execute, git.diff]
maxConcurrency: 2
stepBudget: 9
steps:
${steps}
`;
const emit = (value) => file(`  - id: a\n    type: emit\n    value: ${value}`);
const chain = (length) =>
  JSON.stringify({
    $defs: Object.fromEntries(Array.from({ length }, (_, n) => [`s${n}`, n > 0 ? { $ref: `#/$defs/s${n - 1}` } : {}])),
  });

test.each(cases)('$name', async ({ target, files, valid }) => {
  const { definition, diagnostics } = await format.validate(programSource(target, files));
  expect(definition !== undefined, JSON.stringify(diagnostics)).toBe(valid);
  expect(diagnostics.some((d) => d.severity === 'error')).toBe(!valid);
});

test.each([
  [emit('&x 1'), '12:12 error yaml-feature Anchors'],
  [emit('*x'), '12:12 error yaml-feature Aliases'],
  [emit('!!str 1'), '12:12 error yaml-feature Tags'],
  [emit('{{ name }}'), '12:13 error yaml-feature A key must be text'],
  [emit('{k: 1, "k": 2}'), '12:19 error repeated-key'],
  [emit('.inf'), '12:12 error invalid-number'],
  [emit('1e400'), '12:12 error invalid-number'],
  [emit('0.12345678901234567890'), '12:12 warning rounded-number'],
  [emit('no'), '12:12 warning bare-boolean'],
  [emit('{$from: inputs}'), '12:20 error invalid-pointer'],
  [emit('{$from: /steps/b}'), '12:20 warning doubtful-pointer /steps/b: no step has the id "b"'],
  [emit('['.repeat(100_000)), 'error too-deep'],
  [emit('['.repeat(126) + ']'.repeat(126)), '12:137 error too-deep'],
  [emit(`[${','.repeat(100_000)}]`), '12:14 error syntax'],
  [emit('x'.repeat(1 << 20)), '1:1 error too-large The file is over the limit of 1 MiB'],
  [emit('1\n---\nb: 2'), '13:1 error syntax A file holds one document'],
  [emit('1\n    vaule: 2'), '13:5 error unknown-key "vaule" is not a key here. Did you mean "value"?'],
  [emit('1\n    __proto__: 2'), '13:5 error unknown-key'],
  [file('  - id: a\n    type: emit'), '10:5 error missing-key steps[0].value is required'],
  [file('  - id: a'), '10:5 error invalid-value steps[0].type must be one of'],
  [file('  - {id: 7, type: emit, value: 1}'), '10:10 error invalid-value steps[0].id must be text. Put it in quotes'],
  [file('  - {id: a, type: nap}'), '10:19 error invalid-value steps[0].type must be one of emit, tool'],
  [file('  - {id: a, type: tool, tool: git.show, arguments: {}}'), '10:31 error missing-capability'],
  [file('  - {id: a, type: tool, tool: git.diff, arguments: {all: 1}}'), '10:58 warning invalid-arguments'],
  [file('  - {id: a, type: emit, value: 1}', '{$ref: "#/$defs/x"}'), '4:16 error invalid-schema'],
  [file('  - {id: a, type: emit, value: 1}', '{anyOf: [{$ref: "#"}]}'), 'leads into a loop'],
  [file('  - {id: a, type: emit, value: 1}', chain(5000)), 'through over 128 schemas'],
  [file('  - {id: a, type: emit, value: 1}', '{items: {pattern: "("}}'), '4:27 error invalid-schema'],
  [new Uint8Array([0xff, 0xfe, 0x61]), '1:1 error encoding'],
  ['', '1:1 error invalid-value The document must be an object'],
])('problem %# is placed and explained', async (text, expected) => {
  expect(await found(text)).toEqual([expect.stringContaining(expected)]);
});

test('text that only looks like an anchor, and a schema that recurses through its data, are fine', async () => {
  const steps =
    '  - {id: a, type: tool, tool: echo, arguments: {text: a &b *c}}\n  - id: b\n    type: emit\n    value: |\n      *d';
  expect(await found(file(steps, '{properties: {next: {$ref: "#"}}}'))).toEqual([]);
});

test('a bare version is kept as written, and the digest covers the exact bytes', async () => {
  const [plain, saved] = await Promise.all([emit(1), `\uFEFF${emit(1).replaceAll('\n', '\r\n')}`].map(validate));
  expect(format.describe(plain.definition).version).toBe('1.10');
  expect(saved.definition).toEqual(plain.definition);
  expect((await validate(emit(1).replaceAll('\n', '\r'))).definition).toEqual(plain.definition);
  expect(saved.digest).toMatch(/^[0-9a-f]{64}$/);
  expect(saved.digest).not.toBe(plain.digest);
});

test('any JSON value comes through unchanged', async () => {
  const safe = fc.json().filter((json) => !/\d{16}/.test(json));
  const survives = async (json) => {
    expect((await validate(emit(json))).definition.workflow.steps[0].value).toEqual(JSON.parse(json));
  };
  await fc.assert(fc.asyncProperty(safe, survives), { seed: 7 });
});

test('a damaged file gives a definition or an error on one of its lines, never a crash', async () => {
  const texts = cases.filter((c) => c.valid).map((c) => c.files[c.target]);
  const noise = fc.constantFrom('', ':', '\n', '  ', '- ', '[', '}', '"', '&', '!', '? ', '#', 'null', '---\n');
  const damage = async (text, at, cut, insert) => {
    const start = at % text.length;
    const damaged = text.slice(0, start) + insert + text.slice(start + cut);
    const { definition, diagnostics } = await validate(damaged);
    expect(diagnostics.some((d) => d.severity === 'error')).toBe(definition === undefined);
    for (const { line } of diagnostics) expect(line).toBeLessThanOrEqual(damaged.split(/\r\n?|\n/).length);
    if (definition) format.describe(definition);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...texts), fc.nat(), fc.nat(20), noise, damage), {
    seed: 7,
    numRuns: 300,
  });
});

test('discovery knows a workflow from other YAML', () => {
  const texts = [
    `\uFEFF${emit(1)}`,
    '{"apiVersion": "colossus.dev/v2"}',
    'apiVersion: apps/v1',
    '# apiVersion: colossus.dev/',
  ];
  expect(texts.map(format.recognizes)).toEqual([true, true, false, false]);
});

test('the schema for editors is in step, and accepts every valid case', async () => {
  const schema = expectEditorSchema('colossus', workflowShape);
  for (const { target, files } of cases.filter((c) => c.valid)) {
    const { definition } = await validate(files[target]);
    expect(schemaIssues(schema, definition.workflow)).toEqual([]);
  }
});
