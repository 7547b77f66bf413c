import { expect, test } from 'vitest';
import { readProgram } from '#test/typescript-reading';

const HELPER = 'let token; export const signIn = () => (token ??= fetch("https://a.example"));';

async function warningsOf(body: string) {
  const { diagnostics, definition } = await readProgram(
    `import { agent, step as once } from 'repertoire/program';
    import { signIn } from './helper';
    export default async function () { ${body} }`,
    { 'helper.ts': HELPER },
  );
  expect(definition).toBeDefined();
  return diagnostics.map(({ code, message }) => `${code} ${/changes (.+?),/.exec(message)?.[1]}`);
}

test.each([
  ['total', `let total = 0; await once('a', () => { total += 1; });`],
  ['a', `let a; await once('a', () => { [a] = [1]; });`],
  ['seen', `const seen = { a: [0] }; await once('a', () => { seen.a[0]++; });`],
  ['rows', `const rows: number[] = []; await once('a', () => [1].forEach((n) => rows.push(n)));`],
  ['state.ids', `const state = { ids: new Set() }; await once('a', () => { state.ids.add(1); });`],
  ['token', `await once('a', signIn);`],
  ['token', `await once('a', async () => { await signIn(); });`],
  ['n', `await once('a', async () => { let n = 0; await once('b', () => n++); return n; });`],
  [
    'n',
    `let n = 0;\n/** Counts. */\nfunction count() { n++; } await once('a', () => agent('Go', { tools: [count] }));`,
  ],
])('a step that changes %s is warned of: %s', async (name, body) => {
  expect(await warningsOf(body)).toEqual([`step_changes_outside ${name}`]);
});

test.each([
  `let total = 0; total += await once('a', () => { let total = 1; total++; return total; }); await signIn();`,
  `const rows = [2, 1]; await once('a', () => { const own = []; for (const n of rows) own.push(n); return [...rows].sort(); });`,
  `function sum(list) { let n = 0; list.forEach((one) => (n += one)); return n; } await once('a', () => sum([1]));`,
  `const api = { delete: (path) => fetch(path) }; await once('a', async () => void (await api.delete('/a')));`,
])('a step may change what is its own: %s', async (body) => {
  expect(await warningsOf(body)).toEqual([]);
});
