import { execFileSync } from 'node:child_process';
import { linkSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { continued, fix, GRANTS, holdsOf } from '#test/continuing';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, appending, appendTask, call, colossus, hold, oaf, processOf, typescript } from '#test/programs';
import { comment, connectGitHub, ISSUES, request } from '#test/requests';
import { failsWith, logged, logOf, programPath, requestFor, runOf, settle } from '#test/runs';
import { databaseIn } from '#test/storage';
import { from, stage, step } from '#test/workflows';
import { openDatabase } from '../../store/database';
import { families } from '../../store/migrations/034-families';

const BUG = "throw new Error('A bug');";
const sample = (body: string) => typescript('sample', body);
const broken = step.tool('broken', 'read_text', { file_path: 'missing.txt' });

describe('the plan', () => {
  test('says what is reused, what it had cost, and where new work begins, and does nothing', async () => {
    const { host, mock } = await hostWithModel(() => 'A reply', { provider: 'openai' });
    const start = "await llm('One'); await log('sent');";
    const first = await runOf(host, sample(`${start} await llm('Three'); ${BUG}`), GRANTS);
    await fix(host, first, sample(`await readText('hold'); ${start} await bash('true'); return llm('Three');`));
    const plan = await host.continuing.plan({ id: first.id });
    expect(plan).toMatchObject({
      program: { name: 'sample', changed: true, path: expect.stringMatching(/sample\.program\.ts$/) },
      addedAbilities: ['read', 'command'],
      reused: [{ label: 'Ask a model: One', step: { runId: first.id, number: 1 } }, { label: 'write log.txt' }],
      next: [{ tool: 'read_text' }, { tool: 'bash', isEffect: true, held: undefined }],
      reusableLater: 1,
      ending: undefined,
    });
    expect(plan.saved.costUsd).toBeCloseTo(first.usage.costUsd / 2, 4);
    expect(await host.runs.list({})).toHaveLength(1);

    const run = await continued(host, first, undefined, { allow: [] });
    expect(run.waits).toMatchObject([{ kind: 'consent', ability: 'command' }]);
    const done = await settle(host, host.runs.consent({ id: run.id, decision: 'once' }));
    expect(done).toMatchObject({ status: 'completed', reused: { count: 3, saved: { costUsd: first.usage.costUsd } } });
    expect(mock.requests).toHaveLength(2);
  });

  test('shows a reworded effect beside the old one, and the ending of a run that needs no new work', async () => {
    const host = testHost();
    const first = await runOf(host, sample(`await log('Hello'); ${BUG}`), GRANTS);
    const planOf = (body: string) =>
      host.continuing.plan({ id: first.id, program: { path: programPath(sample(body)) } });
    expect(await planOf("await log('Hi');")).toMatchObject({
      next: [{ input: { content: 'Hi\n' }, held: { reason: 'unmatched', old: { input: { content: 'Hello\n' } } } }],
      unmatched: [{ input: { content: 'Hello\n' } }],
    });
    expect((await planOf("await log('Hello'); return 7;")).ending).toEqual({ status: 'completed', output: 7 });
    expect((await host.continuing.plan({ id: first.id })).ending).toMatchObject({
      error: { message: expect.stringContaining('A bug') },
    });
  });
});

test("a goal's requests and its agent's tools are reused, with the old seed and clock, as the plan says", async () => {
  const { host, mock } = await hostWithModel([
    JSON.stringify({ effort: 'low', timeout_s: 120, max_elapsed_s: 300 }),
    JSON.stringify({ specification: 'A line.', checklist: ['It is there'] }),
    {
      toolCalls: [
        { name: 'list', arguments: {} },
        { name: 'write', arguments: appending('by the agent') },
      ],
    },
    'Done.',
    JSON.stringify({ verdict: 'met', reason: 'It is.', checklist: [true] }),
  ]);
  const work = `await goal('Add a line.', { tools: ['list', 'write'] });
    await Promise.all([Math.random(), Math.random()].map((n) => step('stamp', async () => log([n, Date.now()]))));`;
  const first = await runOf(host, sample(`${work} ${BUG}`), GRANTS);
  expect(first.error.message).toContain('A bug');
  await fix(host, first, sample(`await readText('hold'); ${work}`));
  const plan = await host.continuing.plan({ id: first.id });
  const run = await continued(host, first);
  expect([plan.ending?.status, plan.reused.length]).toEqual(['completed', run.reused.count]);
  expect([run.status, logOf(run).length, mock.requests.length]).toEqual(['completed', 3, 5]);
});

test.each([
  ['a timer that is cleared', 'const timer = setTimeout(() => {}, 60_000); await llm(task); clearTimeout(timer);'],
  ['a time limit that is not reached', 'await llm(task, { signal: AbortSignal.timeout(60_000) });'],
  ['a time limit of its own', 'await llm(task, { timeoutMs: 60_000 });'],
  ['a race that is won', 'await Promise.race([llm(task), sleep(60_000)]);'],
  ['a question that is withdrawn', "await ask('Now?', { signal: AbortSignal.timeout(5) }).catch(() => {});"],
])('%s leaves the clock as it was', async (_, start) => {
  const { host } = await hostWithModel(() => 'A reply');
  const work = `${start} await log(Date.now()); await log(Date.now());`;
  const first = await runOf(host, sample(`${work} ${BUG}`), GRANTS);
  expect(await continued(host, first, sample(work))).toMatchObject({ status: 'completed' });
  expect(logOf(first)).toHaveLength(2);
});

describe('what is never reused', () => {
  test('a failed call and a read with an error status, while a change that was answered is not sent again', async () => {
    const host = testHost();
    const github = await connectGitHub(host);
    const steps = [request('found', ISSUES), request('lost', '/repos/acme/nothing'), comment, broken];
    const first = await runOf(host, colossus('sample', steps), GRANTS);
    writeFiles(first.workdir, { 'missing.txt': 'here' });
    const { refused } = await host.continuing.plan({ id: first.id });
    expect(refused.map(({ refusal }) => refusal)).toEqual(['error_status', 'failed']);
    expect(await continued(host, first)).toMatchObject({ status: 'completed', reused: { count: 2 } });
    expect(github.statuses()).toEqual([200, 404, 201, 404]);
  });

  test('a command that failed waits before it runs again, and a write that failed does not', async () => {
    const host = testHost();
    const failed = await runOf(host, sample("await bash('echo ran >> log.txt; test -e ready');"), GRANTS);
    const again = await continued(host, failed);
    expect([holdsOf(again), logOf(again)]).toEqual([['repeats'], ['ran']]);

    const refused = await runOf(host, sample("await write('hold', 'new', { mode: 'create' });"), GRANTS);
    rmSync(join(refused.workdir, 'hold'));
    expect(await continued(host, refused)).toMatchObject({ status: 'completed' });
  });

  test('a sleep that cut a call short', async () => {
    const host = testHost();
    const race = "await Promise.race([ask('Now?'), sleep(20).then(() => { throw new Error('Late'); })]);";
    const { refused } = await host.continuing.plan({ id: (await runOf(host, sample(race))).id });
    expect(refused.map(({ kind }) => kind).sort()).toEqual(['ask', 'sleep']);
  });

  test('the steps from the chosen one on, with the calls within them, and their effects only with consent', async () => {
    const { host, mock } = await hostWithModel(() => `reply ${mock.requests.length}`);
    const body = "return [await llm('One'), await step('two', async () => llm('Two')), await log('sent')];";
    const first = await runOf(host, sample(body), GRANTS);
    await failsWith(host.continuing.plan({ id: first.id, fromStep: 9 }), 'unknown_step');
    const second = await continued(host, first, undefined, { fromStep: 3 });
    expect([holdsOf(second), mock.requests.length]).toEqual([['repeats'], 3]);
    await settle(host, host.runs.consent({ id: second.id, decision: 'once' }));
    const { output } = await continued(host, second);
    expect([output.slice(0, 2), logOf(first)]).toEqual([
      ['reply 1', 'reply 3'],
      ['sent', 'sent'],
    ]);
  });

  const READS = [
    "readText('in/a.txt')",
    "loadFile('in/a.txt')",
    "sendFile('in/a.txt')",
    "list('in')",
    "glob('in/*')",
    "grep('x')",
    'gitStatus()',
    'gitDiff()',
  ];
  const [ONE_FILE, OTHERS] = [
    ['read_text', 'load_file', 'send_file'],
    ['list', 'glob', 'grep', 'git_status'],
  ];

  test.each([
    ['tools', "await write('in/a.txt', 'x2'); await write('in/own.txt', 'x'); await move('in/b.txt', 'b.txt');"],
    ['a command', "await bash('echo x2 > in/a.txt; echo x > in/own.txt; rm in/b.txt');"],
  ])('a read of what someone else has changed, but not of what the run then changed with %s', async (_, changes) => {
    const host = testHost();
    const workdir = tempFolder({ 'in/a.txt': 'x', 'in/b.txt': 'x', 'other.txt': '' });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd: workdir });
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-qm', 'Start'],
    ])
      git(...args);
    const reads = READS.map((read) => `await ${read};`).join('');
    const { id, error } = await runOf(host, sample(`${reads} ${changes} ${BUG}`), { workdir, ...GRANTS });
    expect(error.message).toContain('A bug');
    const stale = async () => (await host.continuing.plan({ id })).refused.map(({ tool }) => tool);
    expect(await stale()).toEqual([]);
    writeFiles(workdir, { 'in/new.txt': 'x' });
    expect(await stale()).toEqual(OTHERS);
    writeFiles(workdir, { 'in/a.txt': 'theirs' });
    expect(await stale()).toEqual([...ONE_FILE, ...OTHERS, 'git_diff']);
  });

  test('a read that someone changed before a later run read and wrote the file', async () => {
    const host = testHost();
    const first = await runOf(host, sample(`await readText('hold'); ${BUG}`), GRANTS);
    writeFiles(first.workdir, { hold: 'theirs' });
    const body = "const text = await readText('hold'); await write('hold', text + '!'); return text;";
    await continued(host, first, sample(body));
    expect(await continued(host, first)).toMatchObject({ output: 'theirs', reused: { count: 2 } });
  });

  test.each([
    ['read through a link', symlinkSync, 'alias', 'real'],
    ['written through a link', symlinkSync, 'real', 'alias'],
    ['written through a hard link', linkSync, 'real', 'alias'],
  ])('a read of a file that the new run has changed, %s', async (_, link, read, written) => {
    const host = testHost();
    const workdir = tempFolder({ real: 'old', other: '' });
    link(join(workdir, 'real'), join(workdir, 'alias'));
    const reading = `await readText('other'); return readText('${read}');`;
    const first = await runOf(host, sample(reading), { workdir });
    const run = await continued(host, first, sample(`await write('${written}', '!', { mode: 'append' }); ${reading}`));
    expect(run).toMatchObject({ output: 'old!', reused: { count: 1 } });
  });

  test('a read of a file that someone changed while the new run waited, which keeps its turn', async () => {
    const { host, mock } = await hostWithModel(async ({ raw }) => {
      while (raw.includes('Slow') && mock.requests.length < 3) await setTimeout(5);
      return 'A reply';
    });
    const workdir = tempFolder({ a: 'Slow', b: 'Quick', c: 'old' });
    const work = `const order = [];
      await Promise.all(['a', 'b'].map(async (name) => {
        await llm(await readText(name));
        order.push(name);
        await llm('After ' + name);
      }));
      await log(order);
      return readText('c');`;
    const first = await runOf(host, sample(work), { workdir, ...GRANTS });
    const { id } = await continued(host, first, sample(`await ask('Ready?'); ${work}`));
    writeFiles(workdir, { c: 'new' });
    expect(await settle(host, host.runs.answer({ id, answer: 'Yes' }))).toMatchObject({ output: 'new' });
    expect([logOf(first), mock.requests.length]).toEqual([['b,a'], 4]);
  });

  test.each([
    ['read it again', []],
    ['never came to it', [broken]],
  ])('a read of a service that a later run changed, and then %s', async (_, between) => {
    const host = testHost();
    const github = await connectGitHub(host);
    const read = request('read', ISSUES);
    const first = await runOf(host, colossus('sample', [read, broken]), GRANTS);
    await continued(host, first, colossus('sample', [comment, ...between, read]));
    for (const _time of [1, 2]) {
      const { output } = await continued(host, first, colossus('sample', [comment, read]));
      expect([output.read.json[0].comments, github.statuses()]).toEqual([1, [200, 201, 200]]);
    }
  });

  test('a task that its compensation undid, and where the format does not say which, a person is warned', async () => {
    const host = testHost();
    const after = (id: string) => ({ after: { [id]: 'succeeded' } });
    const stages = [
      appendTask('mail'),
      appendTask('book', after('mail')),
      appendTask('unbook', { compensationForStageId: 'book' }),
    ];
    const waiting = await runOf(host, processOf('trip', [...stages, stage.signal('paid', after('book'))]), GRANTS);
    await settle(host, host.runs.cancel(waiting));
    const run = await continued(host, waiting, processOf('trip', stages));
    expect([run.status, logOf(run)]).toEqual(['completed', ['mail', 'book', 'unbook', 'book']]);

    const compensation = [append('unbook', { idempotency: 'once' })];
    const { id } = await runOf(host, colossus('trip', [append('book'), broken], { compensation }), GRANTS);
    expect((await host.continuing.plan({ id })).warning).toContain('went on to compensate, with "unbook"');
  });

  test('a write that was undone, also where a later run had reused it, or its own run is gone', async () => {
    const host = testHost();
    const first = await runOf(host, sample(`await write('kept', ''); await log('a'); ${BUG}`), GRANTS);
    const second = await continued(host, first);
    const spare = await continued(host, first);
    await host.changes.undo({ id: first.id, paths: ['log.txt'] });
    expect((await host.continuing.plan({ id: second.id })).refused).toMatchObject([{ refusal: 'undone' }]);
    await host.runs.remove({ ids: [first.id, spare.id] });
    const third = await continued(host, second, sample("await write('kept', ''); await log('a');"));
    expect([third.status, third.reused.count, logOf(third)]).toEqual(['completed', 1, ['a']]);
  });
});

describe('the runs that share their work', () => {
  const steps = (...lines: string[]) => colossus('sample', [...lines.map((line) => append(line)), broken]);

  test.each(['now', 'before families were kept'])('include a rerun that carried steps over %s', async (when) => {
    const host = testHost();
    const first = await runOf(host, colossus('sample', [append('a'), broken, append('b')]), GRANTS);
    writeFiles(first.workdir, { 'missing.txt': '' });
    await settle(host, host.runs.rerun({ id: first.id, fromStep: 2, ...GRANTS }));
    if (when !== 'now') {
      const db = openDatabase(databaseIn(host.home));
      db.run('UPDATE runs SET family = NULL');
      db.run(/WITH RECURSIVE[^;]+/.exec(families)[0]);
      db.close();
    }
    expect(await continued(host, first)).toMatchObject({ status: 'completed' });
    expect(logOf(first)).toEqual(['a', 'b']);
  });

  test('still count when they are deleted', async () => {
    const host = testHost();
    const first = await runOf(host, steps('a', 'b'), GRANTS);
    const second = await continued(host, first, steps('a'));
    const third = await continued(host, second, steps('a', 'b', 'c'));
    expect(await host.continuing.continuations(first)).toMatchObject([{ id: second.id }, { id: third.id }]);
    await host.runs.remove({ ids: [first.id, third.id] });
    const fourth = await continued(host, second);
    expect([fourth.reused.count, holdsOf(fourth), logOf(fourth)]).toEqual([2, ['repeats'], ['a', 'b', 'c']]);
  });

  test('start only one continuation, however many processes are asked at once', async () => {
    const host = testHost();
    const first = await runOf(host, steps('a'), GRANTS);
    await fix(host, first, steps('a', 'b'));
    const hosts = [host, host, testHost({ home: host.home })];
    const starts = await Promise.allSettled(hosts.map((each) => continued(each, first)));
    const refusals = starts.flatMap(({ reason }) => reason ?? []);
    const [latest] = await host.runs.list({});
    expect(refusals).toMatchObject([1, 2].map(() => ({ code: 'not_continuable', data: { runId: latest.id } })));
    expect(logOf(first)).toEqual(['a', 'b']);
  });

  test('must have no uncertain call, whose resolution is then reused', async () => {
    const before = testHost();
    const { id, workdir } = await before.runs.start(requestFor(colossus('sample', [hold('a'), broken]), GRANTS));
    await logged({ workdir }, 'a');
    await before.close();
    const host = testHost({ home: before.home });
    await expect(host.continuing.start({ id })).rejects.toThrow('may or may not have happened. Resolve that first.');
    await settle(host, host.runs.resolve({ id, as: 'done' }));
    expect(await continued(host, { id }, colossus('sample', [hold('a')]))).toMatchObject({ status: 'completed' });
    expect(logOf({ workdir })).toEqual(['a']);
  });
});

describe('the new run', () => {
  test('is of the whole tree when a child is named, with the current code of each', async () => {
    const host = testHost();
    const parent = colossus('parent', [append('a'), call('child', 'child')]);
    const first = await runOf(host, { ...parent, ...colossus('child', [append('b'), broken]) }, GRANTS);
    const [, { childRunId: id }] = await host.runs.steps({ id: first.id });
    await failsWith(host.continuing.start({ id, fromStep: 1 }), 'child_run');
    const run = await continued(host, { id }, colossus('child', [append('b'), append('c')]));
    expect([run.status, run.continues, logOf(run)]).toEqual(['completed', first.id, ['a', 'b', 'c']]);
  });

  test("gives a child's old id for as long as the child gives its old output", async () => {
    const host = testHost();
    const report = step.tool('report', 'write', appending(from('/steps/child/run_id')));
    const parent = (...more) => colossus('parent', [call('child', 'child'), report, ...more]);
    const first = await runOf(host, { ...parent(broken), ...colossus('child', [append('a')]) }, GRANTS);
    await fix(host, first, parent());
    expect((await host.continuing.plan({ id: first.id })).ending?.status).toBe('completed');
    const second = await continued(host, first);
    expect(await continued(host, second)).toMatchObject({ status: 'completed', reused: { count: 2 } });
    const changed = await continued(host, second, colossus('child', [append('a'), step.emit('more', 1)]));
    expect(holdsOf(changed)).toEqual(['unmatched']);
  });

  test("gives a new version of a child the old one's seed and clock", async () => {
    const host = testHost();
    const programs = (version: string, last = '') => {
      const [[path, text]] = Object.entries(typescript('child', `await log([Math.random(), Date.now()]); ${last}`));
      const parent = colossus('parent', [{ ...call('child', 'child', { task: 'Go' }), version }]);
      return { ...parent, [path]: String(text).replace('A sample.', `A sample.\n@version ${version}`) };
    };
    const first = await runOf(host, programs('1', BUG), GRANTS);
    expect(await continued(host, first, programs('2'))).toMatchObject({ status: 'completed', reused: { count: 1 } });
  });

  test("is of the catalog's program when a name was run", async () => {
    const { host, mock } = await hostWithModel(() => 'A reply');
    const folder = tempFolder(oaf('sample'));
    await host.sources.bindFolder({ path: folder });
    const { programs } = await host.catalog.refresh();
    await host.sources.authorize({ programIds: [programs.find(({ name }) => name === 'sample').id] });
    const first = await runOf(host, oaf('unused'), { program: { name: 'sample' } });
    expect(await host.continuing.latest({ program: 'sample' })).toMatchObject({ id: first.id, input: first.input });
    expect(await continued(host, first)).toMatchObject({ status: 'completed', output: first.output });
    expect(mock.requests).toHaveLength(1);
    rmSync(join(folder, 'sample.oaf'));
    await expect(host.continuing.start({ id: first.id })).rejects.toThrow(/sample/);
  });

  test('has the old input with its files, unless the code refuses that and another is given', async () => {
    const host = testHost();
    const program = (type: string, body: string) => ({
      'sample.program.ts': `/** A sample. */\nexport default async function (input: ${type}) { ${body} }`,
    });
    const path = join(tempFolder({ 'note.txt': 'As it was' }), 'note.txt');
    const started = requestFor(program('{ note: File }', BUG), { input: { note: path } });
    const first = await settle(host, host.runs.startWith(started, { locate: (given) => given }));
    rmSync(path);
    await fix(host, first, program('{ note: File }', 'return input.note.text();'));
    expect((await host.continuing.plan({ id: first.id })).ending.output).toBe('As it was');
    expect((await continued(host, first)).output).toBe('As it was');

    await fix(host, first, program('{ count: number }', 'return input.count;'));
    for (const method of [host.continuing.plan, host.continuing.start])
      await failsWith(method({ id: first.id }), 'invalid_input');
    expect((await continued(host, first, undefined, { input: { count: 2 } })).output).toBe(2);
  });

  test('needs the old folder', async () => {
    const host = testHost();
    const { id, workdir } = await runOf(host, sample(`await log('a'); ${BUG}`), GRANTS);
    rmSync(workdir, { recursive: true });
    const message = `${workdir} has been moved or deleted. To continue, put it back there.`;
    await expect(host.continuing.start({ id })).rejects.toMatchObject({ code: 'bad_workdir', message });
  });

  test('stays under the sandbox profile of the old one', async () => {
    const host = testHost();
    const profile = 'sandbox:\n  profile: offline\n  filesystem: []\n';
    const first = await settle(host, host.runs.startWith(requestFor(sample(BUG)), { profile }));
    const run = await continued(host, first, sample("await write('hold', 'new');"));
    expect([run.error.code, readFileSync(join(run.workdir, 'hold'), 'utf8')]).toEqual(['profile_denied', '']);
  });
});

describe('a run that was continued', () => {
  test('cannot also go on from the spending limit', async () => {
    const { host } = await hostWithModel(() => ({ text: 'Hi', usage: { input: 100_000, output: 0 } }), {
      provider: 'openai',
    });
    await host.models.setLimit({ monthlyLimitUsd: 0.25 });
    const first = await runOf(host, sample("await llm('One'); await llm('Two'); await log('sent');"), GRANTS);
    expect(first.stoppedAtLimit.resumable).toBe(true);
    await host.models.setLimit({ monthlyLimitUsd: null });
    await continued(host, first);
    expect(await settle(host, host.runs.resume(first))).toMatchObject({ status: 'failed', stoppedAtLimit: undefined });
    expect(logOf(first)).toEqual(['sent']);
  });
});
