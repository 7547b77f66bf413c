import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { background, noProcessIn } from '#test/crashing';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { append, appending, appendTask, call, colossus, processOf, python, task } from '#test/programs';
import { logOf, programPath } from '#test/runs';
import { from, stage, step } from '#test/workflows';

const KILLS = Number(process.env.CRASH_KILLS ?? 36);
const SEED = Number(process.env.CRASH_SEED ?? 1);

/** Each effect adds a line of its own to log.txt, which therefore counts how often it happened. */
const LINE = /fx-\w+/;
const echo = (line) => ({ command: `echo ${line} >> log.txt` });
const command = (line) => step.tool(line, 'bash', echo(line));
const after = (id, outcome = 'succeeded') => ({ after: { [id]: outcome } });

const counter = (name) =>
  python(
    name,
    'results = []',
    'for n in range(4):',
    '    results.append(write("log.txt", f"fx-w{n}\\n", "append"))',
    '    results.append(bash(f"echo fx-b{n} >> log.txt"))',
    '    if n == 1:',
    '        results.append(approve("Go on?"))',
    'return results',
  );

const LEAF = colossus('leaf', [step.tool('add', 'write', appending(from('/inputs/line')))]);

const PROGRAMS = [
  counter('counter'),
  {
    ...colossus('nested', [
      step.emit('lines', ['fx-item1\n', 'fx-item2\n', 'fx-item3\n']),
      step.emit('children', ['fx-child1\n', 'fx-child2\n']),
      step.parallel(
        'fan',
        3,
        [command('fx-a1'), append('fx-a2'), command('fx-a3')],
        [step.foreach('each', '/steps/lines', step.tool('add', 'write', appending(from('/item'))))],
        [step.foreach('each-child', '/steps/children', call('inner', 'leaf', { line: from('/item') }))],
      ),
      step.approval('go'),
      append('fx-last'),
    ]),
    ...LEAF,
  },
  {
    ...processOf('graph', [
      appendTask('fx-first'),
      task('left', 'tool:bash', echo('fx-left'), after('fx-first')),
      task('right', 'program:leaf', { line: 'fx-right\n' }, after('fx-first')),
      task('count', 'program:inner_counter', { task: 'Go' }, after('right')),
      stage.wait('nap', 50, after('left')),
      appendTask('fx-woke', after('nap')),
      stage.signal('go', { after: { count: 'succeeded', 'fx-woke': 'succeeded' } }),
      appendTask('fx-last', after('go', 'signal_received')),
    ]),
    ...LEAF,
    ...counter('inner_counter'),
  },
];

/** A kill comes `ms` after so many more effects, or with none, at any point of starting up and replaying. */
const MOMENT = fc.oneof(
  { weight: 3, arbitrary: fc.record({ effects: fc.integer({ min: 1, max: 3 }), ms: fc.integer({ min: 0, max: 30 }) }) },
  { weight: 1, arbitrary: fc.record({ effects: fc.constant(0), ms: fc.integer({ min: 0, max: 800 }) }) },
);

/** Whether the command was still there to be killed. */
async function killAt(moment, { child, ended, kill }, workdir) {
  const target = logOf({ workdir }).length + moment.effects;
  while (child.exitCode === null && logOf({ workdir }).length < target) await delay(2);
  await Promise.race([ended, delay(moment.ms)]);
  return (await kill()).exit === null;
}

/** What a person would type next, who looks in log.txt to tell whether an uncertain effect happened. */
function nextCommand(run) {
  const wait = run.waits.find(({ kind }) => kind !== 'timer');
  if (!wait) return ['runs', 'resume', run.id];
  if (wait.kind === 'signal') return ['runs', 'signal', run.id, wait.type, '--key', wait.key];
  const call = ['--call', wait.key];
  if (wait.kind === 'question') return ['runs', 'answer', wait.runId, 'true', ...call];
  if (!logOf(run).includes(LINE.exec(wait.preview.text)[0])) return ['runs', 'resolve', wait.runId, 'retry', ...call];
  const result = wait.preview.text.includes('echo') ? '' : 'Appended to log.txt.';
  return ['runs', 'resolve', wait.runId, 'done', '--result', JSON.stringify(result), ...call];
}

const finishedSteps = ({ steps, children }) => [
  ...steps.filter(({ status }) => status === 'completed'),
  ...children.flatMap(finishedSteps),
];

/** Drives one run to its end through the command line, and checks the journal after every kill. */
async function finishRun(host, path, moments, tally) {
  const workdir = tempFolder();
  // A killed host cannot remove its temporary files.
  const options = { home: host.home, cwd: workdir, env: { TMPDIR: tempFolder() } };
  const earlier = (await host.runs.list({})).find(({ parentId }) => !parentId)?.id;
  const start = ['run', path, '--task', 'Go', '--allow', 'write,command', '--key', workdir];
  let finished = [];
  for (let args = start; ; ) {
    const owner = background(args, options);
    const killed = moments.length > 0 && (await killAt(moments[0], owner, workdir));
    if (killed) moments.shift();
    else expect([0, 3], args.join(' ')).toContain((await owner.ended).exit);
    await noProcessIn(workdir);

    const { id } = (await host.runs.list({})).find(({ parentId }) => !parentId) ?? {};
    const run = id === earlier ? undefined : await host.runs.show({ id });
    if (killed) tally[run?.status ?? 'not started'] = (tally[run?.status ?? 'not started'] ?? 0) + 1;
    if (!run) continue;
    const log = logOf(run);
    expect(log, 'no effect is repeated').toEqual([...new Set(log)]);
    const now = finishedSteps(await host.runs.export({ id }));
    expect(now, 'no finished step is lost').toEqual(expect.arrayContaining(finished));
    const recorded = now
      .filter(({ kind }) => kind === 'effect')
      .map(({ input }) => LINE.exec(JSON.stringify(input))[0]);
    expect(log, 'every finished effect happened').toEqual(expect.arrayContaining(recorded));
    finished = now;
    if (run.finishedAt) return run;
    args = nextCommand(run);
  }
}

/** What a run has done and given, without the ids of its children. */
const resultOf = (run) => ({
  status: run.status,
  effects: logOf(run).sort(),
  output: JSON.stringify(run.output)?.replace(/"run_id":"\w+"/g, ''),
});

test(`${KILLS} kills repeat no effect, lose no step and change no result`, { timeout: KILLS * 60_000 }, async () => {
  const host = testHost();
  const paths = PROGRAMS.map(programPath);
  const unbroken = [];
  for (const path of paths) unbroken.push(resultOf(await finishRun(host, path, [], {})));
  expect(unbroken.map(({ status, effects }) => [status, effects.length])).toEqual(
    [8, 9, 13].map((effects) => ['completed', effects]),
  );

  const moments = fc.sample(MOMENT, { seed: SEED, numRuns: KILLS, unbiased: true });
  const statusAfterKill = {};
  let [runs, effects] = [0, 0];
  for (; moments.length > 0; runs++) {
    const result = resultOf(await finishRun(host, paths[runs % paths.length], moments, statusAfterKill));
    expect(result).toEqual(unbroken[runs % paths.length]);
    effects += result.effects.length;
  }
  console.info({ kills: KILLS, seed: SEED, runs, effects, statusAfterKill });
});
