import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectEditorSchema } from '#test/editor-schema';
import { ROOT } from '#test/environment';
import { programSource } from '#test/files';
import { schemaIssues } from '../../schema';
import { processFormat as format } from '.';
import { createProcessDefinitionV1 } from './create';
import { processShape, taskShape } from './definition';
import { digestOf } from './digest';

const cases = JSON.parse(readFileSync(`${ROOT}/test/cases/agentplat.json`, 'utf8'));
const validate = (text, companions = {}) =>
  format.validate(programSource('a.process.json', { 'a.process.json': text, ...companions }));
const found = async (...files) =>
  (await validate(...files)).diagnostics.map((d) => `${d.file}:${d.line}:${d.column} ${d.code} ${d.message}`);

const task = (stageId, more = {}) => ({
  stageId,
  schemaVersion: 1,
  name: stageId,
  kind: 'task',
  taskDefinitionId: 'task:job',
  taskDefinitionVersion: '1',
  dependsOn: [],
  ...more,
});
const after = (stageId, outcome = 'succeeded') => ({ dependsOn: [{ stageId, outcomes: [outcome] }] });
const definition = (...stages) => ({ processId: 'process:a', version: '1', name: 'A', stages });
/** The first stage's keys are on lines 7 to 13. */
const file = (...stages) => JSON.stringify(definition(...stages), null, 2);
const JOB = {
  taskDefinitionId: 'task:job',
  version: '1',
  name: 'Job',
  handlerKey: 'tool:bash',
  effectClass: 'internal',
};
const job = (changes = {}) => JSON.stringify({ ...JOB, ...changes }, null, 2);

test.each(cases)('$name', async ({ target, files, valid, digest }) => {
  const result = await format.validate(programSource(target, files));
  expect(result.definition !== undefined, JSON.stringify(result.diagnostics)).toBe(valid);
  expect(result.diagnostics.some((d) => d.severity === 'error')).toBe(!valid);
  expect(result.digest).toBe(digest);
});

test.each([
  [file(task('a', { name: 5 })), ':9:15 invalid-value stages[0].name must be text'],
  [file(task('a', { name: undefined })), ':6:5 missing-key stages[0].name is required'],
  [file(task('a', { name: '😀'.repeat(129) })), ':9:15 invalid-value stages[0].name must be at most 256'],
  [file(task('a\n', { name: 'A' })), ':7:18 invalid-value stages[0].stageId must not hold control'],
  [file(task('a', { timeoutMS: 1 })), ':14:7 unknown-key "timeoutMS" is not a key here. Did you mean "timeoutMs"?'],
  [file(task('a', after('Brew')), task('brew')), ':15:22 unknown-stage No stage has the id "Brew". Did you mean'],
  [file(task('a', after('b', 'approved')), task('b')), ':17:13 invalid-outcome'],
  [file(task('a', after('b')), task('b', after('a'))), ':13:20 cycle These stages wait for each other: a → b → a'],
  [file(task('a', after('a'))), 'cycle These stages wait for each other: a → a'],
  [file(task('a', { compensationForStageId: 'a' })), ':14:33 invalid-compensation'],
  [file(task('a', { retryPolicy: { maximumAttempts: 17 } })), 'over-limit 17 is above maximumAttemptsPerTask'],
  [file(task('a', { metadata: { n: 1e21 } })), ':15:14 not-canonical'],
  [file(task('a', { metadata: { inputSchema: { type: 'text' } } })), ':16:19 invalid-schema'],
  [file(task('a', { metadata: { arguments: { $from: '/results/b' } } })), 'does not depend on "b"'],
  ['{\r\n  "name": "A",\r\n}', ':3:1 syntax This is not valid JSON: property name expected'],
  ['// note\n{}', ':1:1 syntax'],
  ['', ':1:1 syntax'],
  ['[}'.repeat(100_000), 'too-deep'],
])('problem %# is placed and explained', async (text, expected) => {
  expect(await found(text)).toEqual([expect.stringContaining(expected)]);
});

test('a task is performed by its task file, or else by the program that it names', async () => {
  const text = file(task('a'), task('b', { taskDefinitionId: 'task:other' }));
  const described = async (companions) => format.describe((await validate(text, companions)).definition);
  expect(await described({})).toMatchObject({ name: 'a', dependencies: ['job', 'other'], abilities: [] });
  expect(await described({ 'j.task.json': job() })).toMatchObject({ dependencies: ['other'], abilities: ['command'] });
  const stored = job({ schemaVersion: 1, definitionDigest: digestOf('task-definition', { ...JOB, schemaVersion: 1 }) });
  const unrelated = job({ taskDefinitionId: 'task:unused', effectClass: 'odd' });
  expect(await found(text, { 'j.task.json': `\uFEFF${stored}`, 'u.task.json': unrelated })).toEqual([]);
});

test.each([
  [{ 'j.task.json': job({ handlerKey: 'bash' }) }, 'j.task.json:5:17 invalid-value'],
  [{ 'j.task.json': job({ handlerKey: 'tool:bsh' }) }, 'j.task.json:5:17 unknown-tool'],
  [{ 'j.task.json': job({ effectClass: 'protected_external' }) }, 'j.task.json:6:18 invalid-binding'],
  [{ 'j.task.json': job({ definitionDigest: `sha256:${'0'.repeat(64)}` }) }, 'j.task.json:7:23 digest-mismatch'],
  [{ 'j.task.json': job({ version: '2' }) }, 'a.process.json:12:32 unknown-task-version'],
  [{ 'j.task.json': job(), 'k.task.json': job() }, 'a.process.json:12:32 repeated-task'],
  [{ 'j.task.json': '{' }, 'j.task.json:1:2 syntax'],
])('task file problem %#', async (companions, expected) => {
  expect(await found(file(task('a')), companions)).toEqual([expect.stringContaining(expected)]);
});

test('createProcessDefinitionV1 gives the stored form, or every fault', async () => {
  expect(createProcessDefinitionV1(definition(task('a')))).toMatchObject({
    schemaVersion: 1,
    limits: { maximumStages: 256 },
    definitionDigest: (await validate(file(task('a')))).digest,
  });
  const unset = { ...definition(task('a', { metadata: undefined })), limits: { maximumStages: undefined } };
  expect(createProcessDefinitionV1(unset)).toEqual(createProcessDefinitionV1(definition(task('a'))));
  expect(() => createProcessDefinitionV1(definition(task('a'), task('a', after('z'))))).toThrow(/"a".*"z"/);
});

test('layout and key order never change the digest', async () => {
  const reversed = (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const sameDigest = async (value) => {
    const stages = definition(task('a', { metadata: { value } }));
    const [plain, saved] = await Promise.all([
      validate(JSON.stringify(stages)),
      validate(`\uFEFF${JSON.stringify(stages, reversed, '\t').replaceAll('\n', '\r\n')}`),
    ]);
    expect(saved.digest).toBe(plain.digest);
    expect(plain.diagnostics.every(({ code }) => code === 'not-canonical')).toBe(true);
  };
  await fc.assert(fc.asyncProperty(fc.jsonValue(), sameDigest), { seed: 8 });
});

test('a damaged file gives a definition or an error, never a crash', async () => {
  const texts = cases.map((c) => c.files[c.target]).filter((text) => text.length < 5000);
  const noise = fc.constantFrom('', ',', '"', '{', ']', 'null', '1', '\\', '\u00a0', '\u2028', '\t', '\v', '-', '0');
  const damage = async (text, at, cut, insert) => {
    const start = at % text.length;
    const { definition, diagnostics } = await validate(text.slice(0, start) + insert + text.slice(start + cut));
    expect(diagnostics.some((d) => d.severity === 'error')).toBe(definition === undefined);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...texts), fc.nat(), fc.nat(6), noise, damage), {
    seed: 8,
    numRuns: 500,
  });
});

test('the schemas for editors are in step, and accept every valid case', () => {
  const schema = expectEditorSchema('process', processShape);
  for (const { target, files } of cases.filter((c) => c.valid))
    expect(schemaIssues(schema, JSON.parse(files[target]))).toEqual([]);
  expect(schemaIssues(expectEditorSchema('task', taskShape), JOB)).toEqual([]);
});
