import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, spawnCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { FOREVER } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { listening } from '#test/network';
import { append, colossus, typescript } from '#test/programs';
import { edit, outcomeOf, savedRun } from '#test/recordings';
import { failsWith, logOf, programPath, runOf, settle } from '#test/runs';
import { step } from '#test/workflows';

const SAMPLE = colossus('sample', [step.tool('say')]);

test('what is saved is what was shown, and no other test is written over unasked', async () => {
  const host = testHost();
  const path = programPath(SAMPLE);
  const runWith = async (input) => (await runOf(host, SAMPLE, { program: { path }, input })).id;
  const [id, other] = [await runWith({ a: 'Größe 12, bitte!' }), await runWith({ b: 'größe 12 bitte' })];
  const shown = await host.recordings.preview({ id });
  expect([shown.file, existsSync(shown.path)]).toEqual(['sample.größe-12-bitte.recording.yaml', false]);

  await host.recordings.save({ id: other });
  await failsWith(host.recordings.save({ id, digest: shown.digest }), 'changed_on_disk');
  const again = await host.recordings.preview({ id });
  const saved = await host.recordings.save({ id, digest: again.digest });
  expect([saved.name, readFileSync(saved.path, 'utf8')]).toEqual(['größe-12-bitte-2', shown.text]);
  expect(await host.recordings.save({ id })).toEqual(saved);

  await failsWith(host.recordings.save({ id, name: 'Größe-12-bitte' }), 'exists');
  await failsWith(host.recordings.save({ id, name: '../a' }), 'bad_name');
  await failsWith(
    host.recordings.save({ id, path: programPath(colossus('other', [step.tool('say')])) }),
    'other_program',
  );
  await host.recordings.save({ id, name: 'größe-12-bitte', replace: true });
  expect([readdirSync(dirname(path)).length, readFileSync(shown.path, 'utf8')]).toEqual([3, shown.text]);
});

test('a published program takes its test in its working copy, and never in its repository', async () => {
  const host = testHost();
  const path = programPath(SAMPLE);
  await outcomeOf(host.authoring.gate.publish(await host.catalog.read(path), { register: true, workingCopy: path }));
  const { id } = await runOf(host, SAMPLE, { program: { name: 'sample' } });
  expect(await host.recordings.preview({ id })).toMatchObject({ program: path, warnings: [] });
  edit(path, 'A sample', 'Another');
  expect((await host.recordings.preview({ id })).warnings).toEqual([expect.stringContaining('has changed since')]);

  rmSync(path);
  await failsWith(host.recordings.save({ id }), 'no_working_copy');
  await failsWith(
    host.recordings.save({ id, path: join(host.home, 'programs/workflow/sample/sample.yaml') }),
    'read_only',
  );
  const copy = await host.authoring.copy({ programId: 'sample' });
  expect(await host.recordings.save({ id, path: copy.path })).toMatchObject({ program: copy.path });
});

test('saving says that standing grants will not carry over', async () => {
  const host = testHost();
  const { id } = await runOf(host, colossus('sample', [append('one')]), { allow: [] });
  await settle(host, host.runs.consent({ id, decision: 'always' }));
  expect((await host.recordings.preview({ id })).warnings).toEqual([expect.stringContaining('always allowed')]);
});

test('a program may itself be named like a recording', async () => {
  const path = programPath({ 'call.recording.yaml': SAMPLE['sample.yaml'] });
  expect(await testHost().authoring.validate({ path })).toMatchObject({ ok: true, format: 'colossus' });
});

test('the catalog notices a new recording beside a program that imports', async () => {
  const host = testHost();
  const files = typescript('sample', 'return task;');
  const path = programPath(files);
  await host.sources.bindFolder({ path: dirname(path) });
  const isTested = async () => (await host.catalog.refresh()).programs.find(({ name }) => name === 'sample').tested;
  const { id } = await runOf(host, files, { program: { path } });
  expect(await isTested()).toBe(false);
  await host.recordings.save({ id });
  await outcomeOf(host.authoring.test({ path }));
  expect(await isTested()).toBe(true);
});

test('a failed run expects its failure, a continued one holds every call, and others are refused', async () => {
  const host = testHost();
  const failed = await savedRun(host, typescript('sample', "await log('one'); throw new Error('No stock');"));
  const { run, program } = failed;
  expect(failed.warnings).toEqual([expect.stringContaining('fails in the same way')]);
  expect(await outcomeOf(host.authoring.test({ path: program }))).toMatchObject({ code: 'passed' });
  edit(program, "throw new Error('No stock')", "await log('two')");
  edit(program, "await log('two')", "await log('two'); return 1");

  const continued = await settle(host, host.continuing.start({ id: run.id, allow: ['write'] }));
  const { path } = await host.recordings.save({ id: continued.id, replace: true });
  expect([path, readFileSync(path, 'utf8').match(/tool: write/g)?.length]).toEqual([failed.path, 2]);
  expect(await outcomeOf(host.authoring.test({ path: program }))).toMatchObject({ code: 'passed' });

  const { id } = await runOf(host, colossus('waits', [step.approval('go')]));
  await expect(host.recordings.save({ id })).rejects.toThrow('It is waiting.');
  await settle(host, host.runs.cancel({ id }));
  await expect(host.recordings.save({ id })).rejects.toThrow('It was cancelled');
});

test('written tests run beside recorded ones, and either can fail the gate', async () => {
  const host = testHost();
  const { program } = await savedRun(host, colossus('sample', [append('one')]));
  writeFileSync(join(dirname(program), 'sample.test.yaml'), 'tests: [{name: by hand, expect: {output: 1}}]');
  const { code, output } = await outcomeOf(host.authoring.test({ path: program }));
  expect([code, output]).toEqual(['tests_failed', expect.stringMatching(/✗ by hand[\s\S]*✓ sample.go/)]);
});

test('recording again asks only what has changed, performs no effect, and leaves the file whole when it stops', async () => {
  const posts = [];
  const url = `http://127.0.0.1:${await listening(createServer((request, response) => response.end(String(posts.push(request.url)))))}`;
  const { host, mock } = await hostWithModel(['a', 'b', 'B', 'A', { status: 400, message: 'Refused' }]);
  const body = `await fetch('${url}/' + (await llm('First')), { method: 'POST' });
    await log(await llm('Second').catch(() => 'nothing'));`;
  const { run, program, path } = await savedRun(host, typescript('sample', body));
  const update = () => outcomeOf(host.authoring.test({ path: program, update: true, workdir: run.workdir }));
  expect(await update()).toMatchObject({ code: 'passed', updated: [] });

  edit(program, 'Second', 'Then');
  expect(await update()).toMatchObject({ code: 'passed', output: expect.stringContaining('+      content: "B\\n"') });
  const text = readFileSync(path, 'utf8');
  const working = readFileSync(program, 'utf8');
  for (const [from, to, code, message] of [
    ['First', 'At first', 'trial_stopped', 'stopped at'],
    ['Then', 'Next', 'model_rejected', 'Refused'],
    ['await log', "throw new Error('A bug'); await log", expect.any(String), 'A bug'],
  ]) {
    writeFileSync(program, working.replace(from, to));
    expect(await update()).toMatchObject({ code, message: expect.stringMatching(`was left as it is.*${message}`) });
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
  expect([mock.requests.length, posts, logOf(run)]).toEqual([5, ['/a'], ['b']]);
});

test('recording again makes the unchanged writes and commands in its copy, where new work finds them', async () => {
  const host = testHost();
  const body = `await write('a.txt', 'written'); const id = await bash('echo ran > b.txt; echo $RANDOM$RANDOM');
    const given = await readText('given.txt'); return [id, given];`;
  const { run, program } = await savedRun(host, typescript('sample', body), {
    workdir: tempFolder({ 'given.txt': 'given' }),
  });
  edit(program, '[id, given]', "[id, given, await readText('a.txt'), await bash('cat b.txt')]");
  const workdir = tempFolder();
  expect(await outcomeOf(host.authoring.test({ path: program, update: true, workdir }))).toMatchObject({
    code: 'passed',
    updated: [
      { patch: expect.stringContaining(`${run.output[0].trim()}\\n"\n   - given\n+  - written\n+  - "ran\\n"`) },
    ],
  });
  expect(readdirSync(workdir)).toEqual([]);
});

test('when only a real run can record a test again, the commands that it gives do so', async () => {
  const { host, mock } = await hostWithModel(['One', 'Two', 'Three']);
  const files = typescript('sample', "const reply = await llm('First'); await approve(reply); await log(reply);");
  const { id } = await runOf(host, files, { input: { task: "It's" }, allow: ['write'] });
  await settle(host, host.runs.answer({ id, answer: { approved: true } }));
  const { program } = await host.recordings.save({ id });
  edit(program, 'First', 'Second');
  const { message, output } = await outcomeOf(host.authoring.test({ path: program, update: true }));
  expect(output).toMatch(/The question has changed\.[\s\S]*^-prompt: One\n\+prompt: Two/m);

  const [run, save] = message.match(/(?<=^ {2}repertoire ).*/gm);
  const typed = (line) => {
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
    return runCli([...words.trim().split('\n'), '--json'], { home: host.home, env: mock.env() });
  };
  const { run_id: real } = (await typed(run)).json;
  await settle(host, host.runs.answer({ id: real, answer: { approved: true } }));
  expect(await typed(save.replace('RUN_ID', real))).toMatchObject({ exit: 0 });
  expect(await outcomeOf(host.authoring.test({ path: program }))).toMatchObject({ code: 'passed' });
});

test('on the command line, and killed while it records again', async () => {
  const { host, mock } = await hostWithModel(['One', { text: 'Tw', hold: FOREVER }, 'Three']);
  const files = typescript('sample', "return llm('First');");
  const options = { home: host.home, cwd: tempFolder(files), env: mock.env() };
  const cli = (...args) => runCli([...args, '--json'], options);
  const { run_id: id } = (await cli('run', './sample.program.ts', '--inputs', '{"task": "Go"}')).json;
  const path = join(options.cwd, 'sample.go.recording.yaml');
  const { text } = (await cli('runs', 'save-test', id, '--dry-run')).json;
  expect(existsSync(path)).toBe(false);
  expect((await cli('runs', 'save-test', id)).json).toEqual({ ok: true, path });

  edit(join(options.cwd, 'sample.program.ts'), 'First', 'Second');
  const update = ['workflows', 'test', 'sample.program.ts', '--update'];
  const child = spawnCli(update, options);
  await expect.poll(() => mock.requests.length, { timeout: 30_000 }).toBe(2);
  child.kill('SIGKILL');
  expect(readFileSync(path, 'utf8')).toBe(text);
  expect(await cli(...update)).toMatchObject({
    exit: 0,
    json: { ok: true, updated: [{ patch: expect.stringContaining('+output: Three') }] },
  });
});
