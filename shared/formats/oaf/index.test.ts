import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { programSource } from '#test/files';
import { sketch } from '#test/oaf';
import { schemaIssues } from '../../schema';
import type { ProgramSource } from '../format';
import { createOafFormat } from './index';

const format = createOafFormat({ env: {} });

async function load(source: ProgramSource) {
  const { definition, diagnostics } = await format.validate(source);
  if (!definition) throw new Error(JSON.stringify(diagnostics));
  const snapshot = { name: definition.name, format: 'oaf', digest: '', source, dependencies: new Map() };
  return { definition, diagnostics, snapshot };
}

function starter() {
  const read = (file: string) => [file, readFileSync(new URL(`../../../resources/starters/${file}`, import.meta.url))];
  const files = ['support_triage.oaf', 'support_triage.test.yaml'].map(read);
  return programSource('support_triage.oaf', Object.fromEntries(files));
}

test.each([
  ['the template', format.template('résumé-2')],
  ['the starter', starter()],
])('%s has no warning and passes its own tests', async (_, source) => {
  const program = await load(source);
  expect(program.diagnostics).toEqual([]);
  expect(await format.test(program, { onOutput() {} })).toMatchObject({ passed: true });
});

test('refuses a name that is a path', () => {
  expect(() => format.template('../up')).toThrow('cannot name a workflow');
});

test('describes a workflow for the catalog, the form and the graph', async () => {
  const text = sketch({
    state:
      'tone: string @default(warm)  draft: string  words: int @required @min(1) @desc("How many")  tags: list[int]',
    agents: { A: 'model: "gemini-2.5-pro" tools: ["bash", "read", "nonesuch"] inputs: [words] outputs: [draft]' },
    flow: 'start -> A  A -> end when draft != ""',
    config: 'version: "1.2"',
  });
  const source = programSource('my notes.oaf', { 'my notes.oaf': `// Write a\n// note.\n//\n// More.\n${text}` });
  const description = format.describe(JSON.parse(JSON.stringify((await load(source)).definition)));

  expect(description).toMatchObject({
    name: 'my notes',
    version: '1.2',
    summary: 'Write a note.',
    readme: 'More.',
    abilities: ['read', 'command', 'model'],
    models: [{ provider: 'google', name: 'gemini-2.5-pro' }],
    graph: { nodes: [{ id: 'start' }, { id: 'A' }, { id: 'end' }], edges: [{ to: 'A' }, { label: "draft != ''" }] },
    hasTests: false,
  });
  expect(JSON.stringify(description.formSchema)).toBe(
    JSON.stringify({
      type: 'object',
      properties: {
        words: { type: 'integer', description: 'How many', minimum: 1 },
        tone: { type: 'string', default: 'warm' },
        tags: { type: 'array', items: { type: 'integer' } },
      },
      required: ['words'],
      additionalProperties: false,
    }),
  );
  expect(schemaIssues(description.inputSchema, { words: 1, draft: 'x', tone: null, tags: ['any'] })).toEqual([]);
});

test('takes variables named like the members of every object', async () => {
  const text = sketch({ state: 'constructor: string  __proto__: int  toString: bool', flow: 'start -> A  A -> end' });
  const { inputSchema } = format.describe((await load(programSource('a.oaf', { 'a.oaf': text }))).definition);
  expect(schemaIssues(inputSchema, {})).toEqual([]);
  expect(schemaIssues(inputSchema, JSON.parse('{"__proto__": 1, "constructor": "x"}'))).toEqual([]);
});
