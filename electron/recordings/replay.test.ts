import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ABILITIES } from '#shared/abilities';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { listening } from '#test/network';
import { append, call, colossus, oaf, processOf, script, typescript } from '#test/programs';
import { edit, outcomeOf, savedRun } from '#test/recordings';
import { newFile } from '#test/run-files';
import { runOf, settle } from '#test/runs';
import { stage, step } from '#test/workflows';
import { zipOf } from '#test/zip';

const tested = (host, path) => outcomeOf(host.authoring.test({ path }));

test('each kind of change fails with the first difference, and a change that does nothing passes', async () => {
  const host = testHost();
  const body = "await log('one'); await step('Two', () => log('two')); return 'done';";
  const { program, text } = await savedRun(host, typescript('sample', body));
  const original = readFileSync(program, 'utf8');
  const lineOf = (said) => text.slice(0, text.lastIndexOf(said)).split('\n').length;
  const second = lineOf('- tool: write');
  for (const [from, to, summary, line, patch] of [
    ["'two'", "'2'", 'The call of write has changed.', second, '-content: "two\\n"\n+content: "2\\n"'],
    ["log('two')", 'null', 'The call of write is no longer made.', second, '-content: "two\\n"'],
    ['return', "await log('two'); return", 'The program makes a call of write that was not recorded.', 1, '+content'],
    ['return', "void log('late'); return", 'The program makes a call of write that was not recorded.', 1, 'late'],
    ["'done'", "'over'", 'The result has changed.', lineOf('output:'), '-output: done\n+output: over'],
    [
      'await step',
      "throw new Error('Broken'); await step",
      expect.stringContaining('Broken'),
      lineOf('output:'),
      '+failure',
    ],
    ['task: string', 'task: number', expect.stringContaining('refuses this input'), lineOf('input:')],
    [
      "step('Two', () => log('two'))",
      "step('One', () => 1); await new Promise((end) => setTimeout(end, 9e6)); await log('two')",
    ],
  ]) {
    writeFileSync(program, original.replace(from, to));
    const { code, data } = await tested(host, program);
    const failure = { summary, line, ...(patch && { patch: expect.stringContaining(patch) }) };
    expect({ code, ...data }, to).toMatchObject(summary ? { recordings: [failure] } : { code: 'passed' });
  }
});

test('an agent says each turn once, and its tools run again', async () => {
  const asks = (name, args) => ({ toolCalls: [{ name, arguments: args }] });
  const { host } = await hostWithModel([
    asks('read', { file_path: 'a.txt' }),
    asks('price', { item: 'tea' }),
    'Three.',
  ]);
  const files = typescript('sample', "return agent('A long task', { tools: ['read', price] });");
  files['sample.program.ts'] +=
    '/** Looks up a price. */\nfunction price({ item }: { item: string }) { return item.length; }';
  const { program, text } = await savedRun(host, files, { workdir: tempFolder({ 'a.txt': 'Tea' }) });
  for (const said of ['A long task', 'Looks up a price.']) expect(text.split(said), said).toHaveLength(2);
  expect(await tested(host, program)).toMatchObject({ code: 'passed' });
  edit(program, 'item.length', 'item.length + 1');
  expect((await tested(host, program)).output).toMatch(/^- +text: "3"\n\+ +text: "4"/m);
});

test('the clock and the seed are kept for a program that reads them, and otherwise two runs give one file', async () => {
  const host = testHost();
  const body = "await log(Date.now()); await step('S', () => sleep(5)); return [Date.now(), Math.random()];";
  const { program, text } = await savedRun(host, typescript('sample', body));
  expect(text).toContain('seed:');
  expect(await tested(host, program)).toMatchObject({ code: 'passed' });

  const steady = typescript('sample', "await log(task); return bash('pwd');");
  const [first, second] = [await savedRun(host, steady), await savedRun(host, steady)];
  expect(second.text).toBe(first.text);
  expect(first.text).toContain('output: ".\\n"');
});

test('calls that overlap are listed as they began, unless it matters which ended first', async () => {
  for (const [body, listed] of [
    ["return Promise.all([llm('slow'), llm('quick')]);", ['slow', 'quick']],
    [
      "let last; await Promise.all(['slow', 'quick'].map((each) => llm(each).then(() => (last = each)))); return last;",
      ['quick', 'slow'],
    ],
  ]) {
    const { host } = await hostWithModel(async ({ raw }) => {
      const statuses = async () =>
        (await host.runs.steps({ id: (await host.runs.list({}))[0].id })).map(({ status }) => status);
      if (raw.includes('slow')) await vi.waitUntil(async () => (await statuses()).includes('completed'), 30_000);
      return 'Reply';
    });
    const { text } = await savedRun(host, typescript('sample', body));
    expect(text.match(/(?<=content: )\w+/g)).toEqual(listed);
  }
});

test('answers, signals, timers, failed calls and the loser of a race replay', async () => {
  const host = testHost();
  const body = `const missing = await readText('missing.txt').catch((error) => error.code);
    const [agreed, paid] = [await approve('Go?'), await waitForSignal('paid')];
    const raced = await Promise.race([waitForSignal('never'), sleep(5).then(() => 'late')]);
    return [missing, agreed, paid, raced];`;
  const { id } = await runOf(host, typescript('sample', body), { allow: ['read'] });
  await settle(host, host.runs.answer({ id, answer: { approved: true } }));
  await settle(host, host.runs.signal({ id, type: 'paid', payload: 12 }));
  await expect.poll(async () => (await host.runs.show({ id })).output).toEqual(['not_found', true, 12, 'late']);
  const { program } = await host.recordings.save({ id });
  expect(await tested(host, program)).toMatchObject({ code: 'passed' });
  edit(program, "await approve('Go?')", "task === '' ? await approve('Go?') : true");
  expect((await tested(host, program)).output).toContain('The question is no longer made.');

  const gated = await runOf(
    host,
    processOf('gated', [stage.wait('pause', 5), stage.signal('paid', { after: { pause: 'succeeded' } })]),
  );
  await settle(host, host.runs.signal({ id: gated.id, type: 'paid' }));
  expect(await tested(host, (await host.recordings.save({ id: gated.id })).program)).toMatchObject({ code: 'passed' });
});

test('an effect must still wait for the answers that it waited for, and for no others', async () => {
  const host = testHost();
  const [go, send] = ["approve('Go?')", "log('sent')"];
  const waiting = `await ${go}; await ${send};`;
  const body = `await Promise.all([approve('Begin?'), log('begun')]); ${waiting} await waitForSignal('paid'); await log('paid');`;
  const { id } = await runOf(host, typescript('sample', `void [step('', () => 1), sleep(0)]; ${body}`), {
    allow: ['write'],
  });
  for (const _ of [1, 2]) await settle(host, host.runs.answer({ id, answer: { approved: true } }));
  await settle(host, host.runs.signal({ id, type: 'paid' }));
  const { program, path } = await host.recordings.save({ id });
  expect(readFileSync(path, 'utf8').match(/after: \d/g)).toEqual(['after: 2', 'after: 3']);
  const original = readFileSync(program, 'utf8');
  for (const [from, to, awaited] of [
    [waiting, waiting],
    [waiting, `await ${go}.then(() => ${send});`],
    [waiting, `await ${send}; await ${go};`, 'the answer to "Go?"'],
    [waiting, `await Promise.all([${go}, ${send}]);`, 'the answer to "Go?"'],
    [waiting, `const asked = ${go}; await step('Other', () => sleep(9)); await ${send}; await asked;`, '"Go?"'],
    ["await waitForSignal('paid'); await log('paid');", "await log('paid'); await waitForSignal('paid');", '"paid"'],
  ]) {
    writeFileSync(program, original.replace(from, to));
    const { code, data } = await tested(host, program);
    const summary = expect.stringMatching(`^The call of write no longer waits for .*${awaited?.replace('?', '.')}`);
    expect({ code, ...data }, to).toMatchObject(awaited ? { recordings: [{ summary }] } : { code: 'passed' });
  }
  expect(await outcomeOf(host.authoring.test({ path: program, update: true }))).toMatchObject({
    code: 'passed',
    updated: [{ patch: expect.stringMatching(/^- +after: 3/m) }],
  });
});

test.each([
  ['colossus', (steps) => colossus('sample', steps.flat()), [step.emit('plan'), step.approval('go')], append('send')],
  ['script', (lines) => script('sample', `def main(task: str):\n    ${lines.join('; ')}`), 'approve("Go?")', 'log(1)'],
])('an effect of %s that is moved before its approval fails', async (_, filesOf, approval, effect) => {
  const host = testHost();
  const { id } = await runOf(host, filesOf([approval, effect]), { allow: ['write'] });
  await settle(host, host.runs.answer({ id, answer: { approved: true } }));
  const { program } = await host.recordings.save({ id });
  expect(await tested(host, program)).toMatchObject({ code: 'passed' });
  writeFileSync(program, Object.values(filesOf([effect, approval]))[0]);
  expect((await tested(host, program)).output).toContain('no longer waits for the answer');
});

test('a child runs again, whatever its run id and digest', async () => {
  const host = testHost();
  const files = { ...colossus('outer', [call('inner', 'inner')]), ...colossus('inner', [append('one')]) };
  const { run, program, text } = await savedRun(host, files);
  expect(text).not.toContain(run.output.inner.run_id);
  const inner = join(dirname(program), 'inner.yaml');
  const publishInner = async (replace) =>
    outcomeOf(host.authoring.gate.publish(await host.catalog.read(inner), { register: true, replace }));
  edit(inner, 'A sample', 'Described anew');
  await publishInner(false);
  expect(await tested(host, program)).toMatchObject({ code: 'passed' });
  edit(inner, 'one\\n', 'two\\n');
  await publishInner(true);
  expect((await tested(host, program)).output).toContain('+content: "two\\n"');
  // Recording again takes the published child too, and not the one that lies beside.
  edit(inner, 'two\\n', 'one\\n');
  expect(await outcomeOf(host.authoring.test({ path: program, update: true }))).toMatchObject({ code: 'passed' });
});

test('a file that is given is kept whole, and one that is made is compared without its time', async () => {
  const host = testHost();
  const book = (cell, time) => `new Uint8Array([${[...zipOf({ 'sheet.xml': cell, 'docProps/core.xml': time })]}])`;
  const files = {
    'sample.program.ts': `export default async function ({ table, photo }: { table: File; photo: File }) {
      const pdf = '%PDF-1.4 /CreationDate (D:' + Date.now() + ') Total';
      const loud = new File([(await table.text()).toUpperCase()], 'loud.csv');
      return [loud, photo.size, new File([pdf], 'a.pdf'), new File([${book('12', 'Monday')}], 'a.xlsx')];
    }`,
  };
  const table = await host.files.receive(newFile('table.csv', '\ufeffa,b\r\n1,2\r\n'));
  const photo = await host.files.receive(newFile('photo.png', Buffer.from([0x89, 0, 255])));
  const { program, text, warnings } = await savedRun(host, files, { input: { table, photo } });
  expect(text).toContain('base64: iQD/');
  expect(text).not.toContain('seed:');
  expect(warnings).toEqual([expect.stringContaining('all of photo.png')]);

  const elsewhere = testHost();
  edit(program, book('12', 'Monday'), book('12', 'Tuesday'));
  expect(await tested(elsewhere, program)).toMatchObject({ code: 'passed' });
  edit(program, book('12', 'Tuesday'), book('13', 'Tuesday'));
  edit(program, 'Total', 'Sum');
  edit(program, 'toUpperCase', 'toString');
  const { output } = await tested(elsewhere, program);
  for (const line of [/^\+ +sheet.xml/m, /^\+ +sha256/m, /^\+.*a,b/m]) expect(output).toMatch(line);
  expect(await outcomeOf(elsewhere.authoring.test({ path: program, update: true }))).toMatchObject({ code: 'passed' });

  const large = await host.files.receive(newFile('large.csv', 'a'.repeat(9 * 2 ** 20)));
  const { id } = await runOf(host, files, { input: { table, photo: large } });
  await expect(host.recordings.preview({ id })).rejects.toThrow(/"large.csv" is 9.* up to 8 MiB/);
});

test('keys and tokens that nobody declared are left out, wherever they travel', async () => {
  const [issued, own, cookie] = ['a1b2c3d4e5f6g7h8', `ghp_${'x9'.repeat(18)}`, 'c00kie-value-123'];
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'set-cookie': `sid=${cookie}; Path=/` });
    response.end(JSON.stringify({ access_token: issued, next_page_token: 'page-2-of-3' }));
  });
  const url = `http://127.0.0.1:${await listening(server)}`;
  const host = testHost();
  const body = `const reply = await (await fetch('${url}/login', { headers: { 'x-key': '${own}' } })).json();
    await fetch('${url}/as/' + reply.access_token, { method: 'POST', headers: { authorization: 'Bearer ' + reply.access_token } });
    return reply.next_page_token;`;
  const { run, program, text, warnings } = await savedRun(host, typescript('sample', body));
  expect(run.error ?? run.output).toBe('page-2-of-3');
  for (const secret of [issued, own, cookie, 'date:']) expect(text).not.toContain(secret);
  expect([text.includes('output: page-2-of-3'), warnings]).toEqual([true, [expect.stringContaining('REDACTED')]]);
  server.close();
  expect(await tested(testHost(), program)).toMatchObject({ code: 'passed' });
});

test('a later release may reword a request, but only of a program that has not changed by a byte', async () => {
  const { host } = await hostWithModel(['One', 'Two'], { env: { OAF_DEFAULT_MODEL: 'local/mock' } });
  const { program, path } = await savedRun(host, oaf('sample'));
  const elsewhere = testHost();
  expect(await tested(elsewhere, program)).toMatchObject({ code: 'passed' });
  edit(path, 'task: Go"', 'The task is: Go"');
  expect(await tested(elsewhere, program)).toMatchObject({ code: 'tests_failed' });
  edit(path, /repertoire: .*/, 'repertoire: 0.0.1');
  expect(await tested(elsewhere, program)).toMatchObject({ code: 'passed' });
  edit(program, 'Reply.', 'Answer.');
  expect(await tested(elsewhere, program)).toMatchObject({ code: 'tests_failed' });
});

test('a damaged recording is a warning to validation, fails the gate, and does not stop a run', async () => {
  const host = testHost();
  const { program, path, file, text } = await savedRun(host, colossus('sample', [append('one')]));
  edit(path, 'args:', 'arguments:');
  const line = text.slice(0, text.indexOf('args:')).split('\n').length;
  expect(await host.authoring.validate({ path: program })).toMatchObject({
    ok: true,
    diagnostics: [{ file, line, severity: 'warning' }],
  });
  expect(await tested(host, program)).toMatchObject({ data: { recordings: [{ file, line, damaged: true }] } });
  const started = host.runs.start({
    program: { path: program },
    input: {},
    workdir: tempFolder(),
    allow: [...ABILITIES],
  });
  expect(await settle(host, started)).toMatchObject({ status: 'completed' });
});
