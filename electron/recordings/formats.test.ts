// Write, run, save and publish, with no test written by hand.
import { cpSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, appendTask, colossus, oaf, processOf, python, task, typescript } from '#test/programs';
import { edit, outcomeOf, savedRun } from '#test/recordings';
import { logOf } from '#test/runs';

const { 'sample/tests/test_workflow.py': _, ...PACKAGE } = python(
  'sample',
  'reply = llm("Reply. " + task)',
  'write("log.txt", reply + "\\n", mode="append")',
  'return reply',
);

const PROGRAMS = {
  typescript: typescript('sample', "const reply = await llm('Reply. ' + task); await log(reply); return reply;"),
  script: {
    'sample.program.py': `from repertoire import llm, write
def main(task: str) -> str:
    reply = llm("Reply. " + task)
    write("log.txt", reply + "\\n", mode="append")
    return reply
`,
  },
  python: PACKAGE,
  oaf: oaf('sample'),
  colossus: colossus('sample', [{ id: 'think', type: 'agent', prompt: 'Reply.' }, append('note')]),
  process: processOf('sample', [
    task('think', 'tool:model_request', { messages: [{ role: 'user', content: 'Reply.' }] }),
    appendTask('note'),
  ]),
};

test.each(Object.entries(PROGRAMS))('a run of %s becomes its test', async (format, files) => {
  const { host, mock } = await hostWithModel(['First\nreply', 'Second reply']);
  const { run, program, file, text } = await savedRun(host, files);
  expect(file).toBe(format === 'python' ? 'tests/go.recording.yaml' : 'sample.go.recording.yaml');
  expect(text).toMatch(/text: \|-\n +First\n +reply\n/);
  for (const own of [run.id, run.workdir, host.home, 'time:']) expect(text).not.toContain(own);
  expect((await host.authoring.workspace({ path: program })).files).toContain(file);
  const effects = logOf(run);

  // Another data folder, with no model, and another place on disk.
  const elsewhere = testHost({ env: { OAF_DEFAULT_MODEL: 'gpt-4o' } });
  const copy = join(tempFolder(), 'a copy');
  cpSync(dirname(program), copy, { recursive: true });
  const published = await outcomeOf(elsewhere.authoring.publish({ path: join(copy, basename(program)) }));
  expect(published).toMatchObject({ code: 'passed', output: expect.stringContaining(`✓ ${file}`), warnings: [] });
  const shown = await elsewhere.catalog.show({ id: run.program });
  expect(shown).toMatchObject({ tested: true, files: expect.arrayContaining([file]) });

  const [source] = Object.keys(files).filter((path) => String(files[path]).includes('Reply.'));
  edit(join(dirname(program), source), 'Reply.', 'Answer.');
  const failed = await outcomeOf(host.authoring.test({ path: program }));
  expect(failed).toMatchObject({ code: 'tests_failed', data: { recordings: [{ file }] } });
  expect(failed.output).toMatch(
    /model request.* has changed\.\n--- recorded\n\+\+\+ now\n[\s\S]*^-.*Reply\.[\s\S]*^\+.*Answer\./m,
  );
  expect(mock.requests).toHaveLength(1);

  const updated = await outcomeOf(host.authoring.test({ path: program, update: true }));
  expect(updated).toMatchObject({
    code: 'passed',
    updated: [{ file, patch: expect.stringMatching(/^\+.*Second reply/m) }],
  });
  expect(readFileSync(join(format === 'python' ? program : dirname(program), file), 'utf8')).not.toContain(
    'repertoire-trial',
  );
  expect([mock.requests.length, logOf(run)]).toEqual([2, effects]);
});
