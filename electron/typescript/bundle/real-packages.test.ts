import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { realPackages, startMockRegistry } from '#test/mock-registry';
import { runOf } from '#test/runs';

const PROGRAM = `
import { Octokit } from '@octokit/core';
import { addDays, format } from 'date-fns';
import { de } from 'date-fns/locale';
import Papa from 'papaparse';
import { parse, stringify } from 'yaml';
import { z } from 'zod';

const Row = z.object({ name: z.string(), total: z.coerce.number(), mail: z.email() });

export default async function () {
  const { data } = Papa.parse('name,total,mail\\n"Lee, A",3,a@example.com', { header: true });
  const answer = async (url: string, { headers }: RequestInit) => Response.json({ url, sent: headers });
  const octokit = new Octokit({ auth: 'key', request: { fetch: answer } });
  const issues = await octokit.request('GET /repos/{owner}/{repo}/issues', { owner: 'a', repo: 'b', per_page: 2 });
  return {
    rows: z.array(Row).parse(data),
    refused: Row.safeParse({ name: 1, total: 1, mail: 'a@example.com' }).error?.issues[0].message,
    day: format(addDays(new Date(2030, 0, 31), 1), 'EEEE, d. MMMM', { locale: de }),
    yaml: stringify(parse('a: [1, {b: true}]')),
    github: [issues.data.url, issues.data.sent.authorization],
  };
}`;

test('zod, date-fns, papaparse, yaml and Octokit work in a run, and again with the registry gone', async () => {
  const registry = await startMockRegistry(realPackages('zod', 'date-fns', 'papaparse', 'yaml', '@octokit/core'));
  const host = testHost({ env: registry.env });
  const run = (text) => runOf(host, { 'real.program.ts': text, ...registry.files }, { input: {} });
  const output = {
    rows: [{ name: 'Lee, A', total: 3, mail: 'a@example.com' }],
    refused: 'Invalid input: expected string, received number',
    day: 'Freitag, 1. Februar',
    yaml: 'a:\n  - 1\n  - b: true\n',
    github: ['https://api.github.com/repos/a/b/issues?per_page=2', 'token key'],
  };
  const first = await run(PROGRAM);
  expect(first.error ?? first.output).toEqual(output);
  // It holds only types, so no import reaches it.
  expect(registry.requests.join()).not.toContain('openapi-types');
  registry.stop();
  expect(await run("import { parse } from 'yaml';\nexport default () => parse('[1]');")).toMatchObject({ output: [1] });
});
