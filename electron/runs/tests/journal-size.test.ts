import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { stringifyJson } from '#shared/json';
import { spawnCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, call, colossus } from '#test/programs';
import { packageFolder, runPackage } from '#test/python';
import { runOf } from '#test/runs';
import { from, step } from '#test/workflows';

const ROUNDS = 200;
const RESULT_BYTES = 5_000;

const READER = `from openprogram.agentic_programming import agent
from openprogram.programs.tools.files.read import read

def work(task):
    return agent(task, tools=["read"], max_iterations=${ROUNDS + 1})
`;

function contentOf({ home }) {
  const db = new DatabaseSync(join(home, 'repertoire.db'));
  const { count } = db.prepare('SELECT count(*) AS count FROM content').get();
  db.close();
  return count;
}

test("an agent's journal is at most 5 times its results, and its export needs little memory", {
  timeout: 600_000,
}, async () => {
  const files = Array.from({ length: ROUNDS }, (_, index) => [
    `${index}.txt`,
    randomBytes(RESULT_BYTES / 2)
      .toString('hex')
      .replace(/(.{99})./g, '$1\n'),
  ]);
  let round = 0;
  const { host, mock } = await hostWithModel(() => {
    mock.requests.length = 0;
    return round < ROUNDS ? { toolCalls: [{ name: 'read', arguments: { file_path: `${round++}.txt` } }] } : 'Done.';
  });
  const run = await runPackage(host, packageFolder('reader', READER), {
    workdir: tempFolder(Object.fromEntries(files)),
  });
  expect(run).toMatchObject({ status: 'completed', output: 'Done.' });
  const requests = (await host.runs.steps({ id: run.id })).filter(({ tool }) => tool === 'model_request');
  const { messages } = (await host.runs.step({ id: run.id, number: requests.at(-1).number })).input;
  expect(messages).toHaveLength(2 * ROUNDS + 1);
  expect(messages[2].results[0].text).toContain(files[0][1].slice(0, 99));
  await host.close();
  expect(statSync(join(host.home, 'repertoire.db')).size).toBeLessThan(5 * ROUNDS * RESULT_BYTES);

  const child = spawnCli(['runs', 'export', run.id, '--json'], {
    home: host.home,
    env: { NODE_OPTIONS: '--max-old-space-size=80' },
  });
  let bytes = 0;
  child.stdout.on('data', (chunk) => (bytes += chunk.length));
  expect((await once(child, 'close'))[0]).toBe(0);
  expect(bytes).toBeGreaterThan((ROUNDS * ROUNDS * RESULT_BYTES) / 2);
});

const FAMILY = {
  ...colossus('parent', [step.emit('text', from('/inputs/text')), call('one', 'child'), call('two', 'child')]),
  ...colossus('child', [append('a')]),
};

test.each([undefined, 2])('the text of an export with the indent %s is that of the whole export', async (indent) => {
  const host = testHost();
  const { id } = await runOf(host, FAMILY, { input: { text: 'two\nlines '.repeat(40_000) }, allow: ['write'] });
  const chunks = [];
  for await (const chunk of host.runs.exportText({ id, indent })) chunks.push(chunk);
  expect(chunks.length).toBeGreaterThan(1);
  const digest = (text) => createHash('sha256').update(text).digest('hex');
  expect(digest(chunks.join(''))).toBe(digest(stringifyJson(await host.runs.export({ id }), indent)));
});

test('content goes with the last run that holds it', async () => {
  const host = testHost();
  const request = { input: { text: 'shared '.repeat(1_000) }, allow: ['write'] };
  const first = await runOf(host, FAMILY, request);
  const held = contentOf(host);
  const second = await runOf(host, FAMILY, request);
  expect(contentOf(host)).toBe(held);
  await host.runs.remove({ ids: [first.id] });
  expect((await host.runs.step({ id: second.id, number: 1 })).output).toBe(request.input.text);
  await host.runs.remove({ ids: [second.id] });
  expect(contentOf(host)).toBe(0);
});
