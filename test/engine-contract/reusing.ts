import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { testHost } from '../host';
import { type MockReply, startMockProvider } from '../mock-provider';
import { startAfter } from '../pasts';
import { append, appending, colossus, oaf, processOf, python, script, task, typescript } from '../programs';
import { failsWith, logOf, requestFor, runOf, settle, timeline } from '../runs';
import { step } from '../workflows';
import type { Open } from './engine';

const ALLOW = { allow: ['write' as const, 'command' as const] };
const PAID = { text: 'Hi', usage: { input: 100_000, output: 0 } };

const program = (body: string) => typescript('job', body);

/** Each request costs $0.25, unless the script says otherwise. */
async function withModel(open: Open, script: MockReply[] = [], more = {}) {
  const mock = await startMockProvider(() => script.shift() ?? PAID);
  onTestFinished(mock.close);
  return { host: await open({ env: mock.env('openai'), ...more }), mock };
}

export function reusing(open: Open) {
  test('a run with a past repeats nothing in any format, and says what it saved', async () => {
    const { host, mock } = await withModel(open, [
      { ...PAID, toolCalls: [{ name: 'write', arguments: appending('oaf') }] },
    ]);
    const names = ['ts', 'py', 'pack', 'agent', 'flow'];
    const programs = (...more) => ({
      ...processOf('all', [...names.map((name) => task(name, `program:${name}`)), ...more]),
      ...typescript(
        'ts',
        "await log('ts ' + crypto.randomUUID()); return [await llm('One?'), Date.now(), Math.random()];",
      ),
      ...script(
        'py',
        'import random, time\ndef main(task: str):\n    log(f"py {random.random()}")\n    return time.time()',
      ),
      ...python('pack', 'write("log.txt", f"pack {now()}\\n", "append")', 'return llm("Two?")'),
      ...colossus('flow', [append('flow')]),
    });
    const agent = oaf('agent', ['write']);
    const writer = await runOf(host, agent, ALLOW);
    const again = await settle(host, startAfter(host, writer, agent));
    expect(again).toMatchObject({ output: writer.output, reused: { saved: { costUsd: 0.5 } } });
    expect(logOf(again)).toEqual(['oaf']);

    const first = await runOf(host, { ...programs(), ...agent }, ALLOW);
    const [log, requests] = [logOf(first), mock.requests.length];
    const run = await settle(host, startAfter(host, first, { ...programs(), ...agent }));
    expect(run).toMatchObject({ status: 'completed', continues: first.id, reused: { saved: first.usage } });
    expect(run.usage).toBeUndefined();
    expect(run.output.results).toEqual(first.output.results);
    expect([logOf(run), mock.requests.length]).toEqual([log, requests]);
    expect((await host.runs.show(first)).continuedBy).toEqual([run.id]);
  });

  test('overlapping calls come in their old order and at their old times, whatever is inserted or moved', async () => {
    const { host, mock } = await withModel(open);
    const body = (inserted: string, last: string) => `const seen: string[] = [];
      const note = (what: string) => { seen.push(what + Date.now()); return log(seen.length + what + Date.now()); };
      ${inserted}
      await Promise.all([bash('sleep 0.3').then(() => note('slow')), sleep(50).then(() => note('quick')).then(() => note('next'))]);
      ${last}`;
    const first = await runOf(host, program(body('', "await llm(seen.join()); throw new Error('Bug');")), ALLOW);
    const log = logOf(first);
    const fixed = body(
      "await llm('New?');",
      "await step('Moved', () => llm(seen.join())); await log('last'); return Date.now();",
    );
    const run = await settle(host, startAfter(host, first, program(fixed)));

    expect(run).toMatchObject({
      status: 'completed',
      reused: { count: 6, saved: { costUsd: 0.25 } },
      usage: { costUsd: 0.25 },
    });
    expect(logOf(run)).toEqual([...log, 'last']);
    expect(mock.requests).toHaveLength(2);
    expect(run.output).toBeGreaterThanOrEqual(run.createdAt);
    const steps = await host.runs.steps(run);
    expect(steps.filter(({ reused }) => !reused).map(({ label }) => label)).toEqual([
      'Ask a model',
      'Moved',
      'write log.txt',
    ]);
    expect(steps.at(-3)).toMatchObject({ reused: { from: { runId: first.id }, saved: { costUsd: 0.25 } } });
  });

  test('each earlier call serves once among all the children, with no consent and no waiting', async () => {
    const host = await open();
    const child = colossus('child', [append('same')]);
    const parent = (count: number) => ({
      ...program(
        `await sleep(600); await Promise.all(Array.from({ length: ${count} }, () => runProgram('child', {})));`,
      ),
      ...child,
    });
    const first = await runOf(host, parent(3), ALLOW);
    const run = await settle(host, startAfter(host, first, parent(4), {}));
    await expect
      .poll(async () => (await host.runs.show(run)).waits)
      .toMatchObject([{ ability: 'write', keeper: 'program' }]);
    expect(await host.runs.show(run)).toMatchObject({ reused: { count: 4 } });
    expect(logOf(run)).toHaveLength(3);
    const [slept] = await host.runs.steps(run);
    expect(slept).toMatchObject({ kind: 'sleep', reused: {} });
  });

  test('a reworded effect waits for a person whatever the grants, shows both, and outlasts its host and the original', async () => {
    const host = await open();
    const first = await runOf(host, colossus('job', [append('Hello'), append('kept')]), ALLOW);
    const held = await settle(
      host,
      startAfter(host, first, colossus('job', [append('Hi'), append('kept'), append('new')])),
    );
    const earlier = { text: expect.stringContaining('Hello') };
    expect(held.waits).toMatchObject([
      { kind: 'consent', preview: { text: expect.stringContaining('+Hi') }, held: { reason: 'unmatched', earlier } },
    ]);
    const { id } = held;
    for (const decision of ['run', 'always', 'similar'] as const) {
      await failsWith(host.runs.consent({ id, decision }), 'invalid_answer');
    }
    await host.runs.remove({ ids: [first.id] });
    await host.close();

    const second = await open({ home: host.home });
    const next = await settle(second, second.runs.consent({ id, decision: 'once' }));
    expect(next.waits).toMatchObject([{ key: 'new', held: { earlier } }]);
    const run = await settle(second, second.runs.consent({ id, decision: 'deny' }));
    expect(run).toMatchObject({ error: { code: 'denied' }, reused: { count: 1 } });
    expect(logOf(run)).toEqual(['Hello', 'kept', 'Hi']);
  });

  test('a failed command and a reused approval each hold back one new effect', async () => {
    const host = await open();
    const failing =
      "await bash('echo tried >> log.txt; test ! -e hold && exit 0; rm hold; sleep 5', { timeoutMs: 300 });";
    const first = await runOf(host, program(failing), ALLOW);
    const failed = first.finishedAt ? first : await settle(host, host.runs.resolve({ id: first.id, as: 'fail' }));
    const retried = await settle(host, startAfter(host, failed, program(`${failing} await log('after');`)));
    expect(retried.waits).toMatchObject([{ held: { reason: 'repeats' } }]);
    await settle(host, host.runs.consent({ id: retried.id, decision: 'once' }));
    expect(logOf(retried)).toEqual(['tried', 'tried', 'after']);

    const asking = await runOf(host, colossus('job', [step.approval('go')]));
    const approved = await settle(host, host.runs.answer({ id: asking.id, answer: true }));
    const run = await settle(
      host,
      startAfter(host, approved, colossus('job', [step.approval('go'), append('a'), append('b')])),
    );
    expect(run.waits).toMatchObject([{ key: 'a', held: { reason: 'approval' } }]);
    expect((await settle(host, host.runs.consent({ id: run.id, decision: 'once' }))).status).toBe('completed');
  });

  test('an effect is no longer held back once the earlier one has turned up in another child', async () => {
    const host = await open();
    const first = await runOf(host, colossus('job', [append('old')]), ALLOW);
    const programs = {
      ...program("await Promise.all([runProgram('early', {}), runProgram('late', {})]);"),
      ...colossus('early', [append('new')]),
      ...colossus('late', [step.approval('go'), append('old')]),
    };
    const { id } = await startAfter(host, first, programs);
    await expect.poll(async () => (await host.runs.show({ id })).waits).toHaveLength(2);
    await host.runs.answer({ id, answer: true });
    await expect.poll(async () => (await host.runs.show({ id })).status).toBe('completed');
    expect(logOf(first)).toEqual(['old', 'new']);
  });

  test('a run comes to rest while reused results wait for their turn behind a child that asks', async () => {
    const host = await open();
    const programs = (inserted = '') => ({
      ...program(`const order: string[] = [];
        await Promise.all([runProgram('child', { task }).then(() => order.push('child')), ask('Name?').then(() => order.push('name'))]);
        await log(order);`),
      ...typescript('child', `${inserted} await log('a');`),
    });
    const asking = await host.runs.start(requestFor(programs(), ALLOW));
    await expect.poll(() => host.runs.show(asking).then((run) => timeline(host, run))).toContain('child completed');
    const first = await settle(host, host.runs.answer({ id: asking.id, answer: 'Ada' }));
    const { id, waits } = await settle(host, startAfter(host, first, programs("await ask('New?');")));
    expect(waits).toMatchObject([{ program: 'child' }]);
    const run = await settle(host, host.runs.answer({ id, answer: 'Yes' }));
    expect([run.status, logOf(run)]).toEqual(['completed', ['a', 'child,name']]);
  });

  test("a goal's time limit does not count the days between the runs", async () => {
    const verdict = (word: string) =>
      JSON.stringify({ verdict: word, reason: 'So it is.', checklist: [word === 'met'] });
    const brief = JSON.stringify({ specification: 'Do it.', checklist: ['It is done'] });
    const rounds = ['unmet', 'unmet', 'met'].flatMap((word, round) => [`Draft ${round + 1}`, verdict(word)]);
    const { host, mock } = await withModel(open, [brief, ...rounds]);
    const job = (most: number) =>
      program(`return goal('Do it', { maxRounds: ${most}, maxElapsedMs: 3_600_000, tools: [] });`);
    const first = await runOf(host, job(1), ALLOW);
    const run = await settle(
      host,
      startAfter(host, first, job(3), ALLOW, (call) => {
        const { value } = call.result ?? {};
        if (call.kind === 'now' && typeof value === 'number') call.result = { value: value - 86_400_000 };
      }),
    );
    expect([run.output, mock.requests.length]).toEqual(['Draft 3', 7]);
  });

  test('a read is made again once a new effect may have changed it, and the files of reused calls are kept', async () => {
    const host = await open({ blobs: tempFolder() });
    const workdir = tempFolder({ 'a.txt': 'A', 'b.txt': 'B' });
    const body = (inserted: string) => `${inserted}
      const file = await loadFile('b.txt');
      await sendFile(file);
      await approve('Go on?');
      return [await readText('a.txt'), await readText('b.txt'), await readText(file)];`;
    const asking = await runOf(host, program(body('')), { workdir });
    const first = await settle(host, host.runs.answer({ id: asking.id, answer: true }));
    const changed = body("await waitForSignal('go'); await write('./a.txt', 'New');").replace(
      'readText(file)',
      'file.text()',
    );
    const { id } = await settle(host, startAfter(host, first, program(changed)));
    await host.runs.remove({ ids: [first.id] });
    const run = await settle(host, host.runs.signal({ id, type: 'go' }));
    expect(run).toMatchObject({ output: ['New', 'B', 'B'], reused: { count: 4 }, files: [{ name: 'b.txt' }] });
    expect(run.warnings).toBeUndefined();
  });

  test('a reused result does not get past the ceiling', async () => {
    const host = await open();
    const first = await runOf(host, python('job', 'write("log.txt", "a\\n", "append")'), ALLOW);
    const { input } = await host.runs.step({ id: first.id, number: 1 });
    const smuggled = `return read_text.__globals__["data_tool"]("write", **${JSON.stringify(input)})`;
    const run = await settle(host, startAfter(host, first, python('job', 'read_text("hold")', smuggled)));
    expect(run).toMatchObject({
      error: { message: expect.stringContaining('does not declare') },
      reused: { count: 0 },
    });
  });

  test('a rerun of such a run has no past, and warns of the effects that were reused', async () => {
    const host = await open();
    const body = "await log('a' + Date.now()); await log('b' + Date.now());";
    const first = await runOf(host, program(body), ALLOW);
    const { id } = await settle(host, startAfter(host, first, program(body)));
    expect(await host.runs.repeats({ id, number: 2 })).toMatchObject([{ number: 2 }]);
    const rerun = await settle(host, host.runs.rerun({ id, fromStep: 2, ...ALLOW }));
    expect(rerun.status).toBe('completed');
    expect([rerun.reused, rerun.continues]).toEqual([undefined, undefined]);
    const [a, b] = logOf(first);
    expect(logOf(rerun)).toEqual([a, b, b]);
  });

  test('it goes on from the spending limit with what it had taken', async () => {
    const home = tempFolder();
    const { models } = testHost({ home });
    const { host, mock } = await withModel(open, [], { home, workerHome: home });
    const body = (inserted: string) =>
      `await log('a' + Date.now()); ${inserted} await llm('Old?'); await log('b' + Date.now());`;
    const first = await runOf(host, program(body('')), ALLOW);
    await models.setLimit({ monthlyLimitUsd: 0.25 });
    const stopped = await settle(host, startAfter(host, first, program(body("await llm('New?');"))));
    expect(stopped.stoppedAtLimit).toEqual({ step: 2, resumable: true });
    await models.setLimit({ monthlyLimitUsd: null });
    const run = await settle(host, host.runs.resume(stopped));
    expect(run).toMatchObject({ status: 'completed', reused: { count: 3, saved: { costUsd: 0.25 } } });
    expect([logOf(run).length, mock.requests.length]).toEqual([2, 2]);
  });
}
