import { expect } from 'vitest';

const HELPERS = `
  const bytes = (...list) => new Uint8Array(list);
  const shown = (_, value) =>
    value === undefined || typeof value === 'bigint' ? typeof value + value
    : value instanceof ArrayBuffer ? [...new Uint8Array(value)]
    : value instanceof Uint8Array ? [...value] : value;
  const outcome = (run) => run().then((value) => JSON.stringify(value, shown), (error) => 'throws ' + error.name);`;

export const lines = (text) => text.trim().split(/\n\s*/);

/**
 * Each snippet is the body of an arrow function, and must give the same value or the same kind of error in Node and in
 * a program. `helpers` are declared for both. `run` runs a program's text, and gives the run or its outcome.
 */
export async function compareWithNode(snippets, helpers, run) {
  const all = snippets.map((each) => `outcome(async () => ${each})`).join(',\n');
  const body = `${HELPERS} ${helpers} return Promise.all([${all}]);`;
  const { output, failure, error } = await run(`export default function () { ${body} }`);
  const bySnippet = (outcomes) => Object.fromEntries(snippets.map((each, index) => [each, outcomes[index]]));
  const expected = await new Function(body)();
  expect(failure ?? error).toBeUndefined();
  expect(expected).not.toContain('throws ReferenceError');
  expect(bySnippet(output)).toEqual(bySnippet(expected));
}
