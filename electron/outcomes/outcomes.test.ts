import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import type { Json } from '#shared/json';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { startMockProvider } from '#test/mock-provider';
import { colossusFile, register, step } from '#test/workflows';
import { openDatabase } from '../store/database';
import { outcomeTypes } from '../store/migrations/016-outcome-types';

function setUp(env = {}) {
  const host = testHost({ env });
  return {
    ...host,
    publish: (version: string, steps: Json[], name = 'sample') =>
      register(host, colossusFile(steps, { metadata: { name, version, description: 'A sample' } })),
    async run(name = 'sample') {
      const { id } = await host.runs.start({ program: { name }, input: {}, workdir: tempFolder() });
      return host.runs.settled(id);
    },
  };
}

const verdict = (runId: string, more = {}) => ({ runId, verdict: 'positive' as const, source: 'test', ...more });
const ask = (model: string) => ({ id: 'ask', type: 'agent', prompt: 'Hello', options: { model_profile: model } });

test('a late verdict goes to the revision that ran, and a run without one is not a success', async () => {
  const { outcomes, publish, run } = setUp();
  await publish('1', [step.tool('a')]);
  const [old] = [await run(), await run()];
  await publish('2', [step.tool('b')]);
  const latest = await run();
  await outcomes.record(verdict(old.id, { verdict: 'negative', critical: true, scoreBasisPoints: 0 }));
  await outcomes.record(verdict(old.id, { verdict: 'corrected', scoreBasisPoints: 7000 }));
  await outcomes.record(verdict(latest.id, { type: 'reopened' }));

  expect(await outcomes.compare({ program: 'sample' })).toMatchObject({
    type: 'quality',
    types: ['quality', 'reopened'],
    coverage: { status: 'insufficient', eligible: 3, concluded: 1 },
    groups: [
      { revision: latest.revision, unjudged: 1, verdicts: { positive: 0 } },
      {
        revision: old.revision,
        ended: { completed: 2, failed: 0, cancelled: 0 },
        unjudged: 1,
        verdicts: { positive: 0, corrected: 1, negative: 1, inconclusive: 0 },
        critical: 1,
        scored: 2,
        scoreBasisPointsSum: 7000,
      },
    ],
  });
  expect(old.revision).not.toBe(latest.revision);
  const reopened = await outcomes.compare({ program: 'sample', type: 'reopened', policy: { minimumConcluded: 1 } });
  expect(reopened.groups.map(({ coverage }) => coverage.status)).toEqual(['healthy', 'insufficient']);
});

test("models are compared through a run's children, and an unknown price is not zero", async () => {
  const model = await startMockProvider(() => 'Hi');
  onTestFinished(model.close);
  const { outcomes, publish, run } = setUp({ ...model.env('openai'), ...model.env('local') });
  const call = (version: string) => ({ id: 'call', type: 'workflow', workflow: 'inner', version, inputs: {} });
  await publish('1', [ask('openai/gpt-4o')], 'inner');
  await publish('2', [ask('openai/unpriced')], 'inner');
  await publish('1', [step.tool('a'), call('1')]);
  const priced = await run();
  await publish('2', [step.tool('a'), call('2')]);
  await run();
  await outcomes.record(verdict(priced.id, { step: 2 }));

  const cost = priced.usage?.costUsd;
  expect(cost).toBeGreaterThan(0);
  expect((await outcomes.compare({ program: 'sample', by: 'model' })).groups).toMatchObject([
    { models: ['openai/unpriced'], costUsd: undefined, unknownCosts: 1 },
    { models: ['openai/gpt-4o'], costUsd: { median: cost }, unknownCosts: 0, unjudged: 1 },
  ]);
  expect((await outcomes.compare({ program: 'sample', by: 'step' })).groups).toMatchObject([
    { handler: 'inner', unjudged: 1, unknownCosts: 1 },
    { handler: 'inner', verdicts: { positive: 1 }, costUsd: { median: cost } },
  ]);
});

test('a run that spent nothing does not make an unpriced model look free', async () => {
  const model = await startMockProvider(() => 'Hi');
  onTestFinished(model.close);
  const { outcomes, runs, publish, run } = setUp(model.env('openai'));
  await publish('1', [step.approval('first'), ask('openai/unpriced')]);
  const [asked, cancelled] = [await run(), await run()];
  await runs.answer({ id: asked.id, answer: { approved: true } });
  await runs.cancel({ id: cancelled.id });
  for (const { id } of [asked, cancelled]) await runs.settled(id);
  expect((await outcomes.compare({ program: 'sample' })).groups).toMatchObject([
    { ended: { completed: 1, cancelled: 1 }, costUsd: undefined, unknownCosts: 1 },
  ]);
});

test('the same request under an id is recorded once, and another is refused', async () => {
  const { outcomes, publish, run } = setUp();
  await publish('1', [step.tool('a')]);
  const request = verdict((await run()).id, { id: 'ticket-1', note: "it's\0 週報", evidence: ['a', 'a', 'b'] });
  const first = await outcomes.record(request);
  expect(first).toMatchObject({ note: "it's\0 週報", evidence: ['a', 'b'] });
  expect(await outcomes.record(request)).toEqual(first);
  await expect(outcomes.record({ ...request, verdict: 'negative' })).rejects.toThrow(/never change/);
  expect(await outcomes.list({ since: first.recordedAt, until: first.recordedAt })).toEqual([first]);
  expect(await outcomes.list({ since: first.recordedAt + 1 })).toEqual([]);
});

test('types that differ in case are one, also where they were stored apart', async () => {
  const { outcomes, home, publish, run, close } = setUp();
  await publish('1', [step.tool('a')]);
  const { id } = await run();
  for (const type of ['Quality', 'quality', 'Équité', 'équité '])
    await outcomes.record(verdict(id, { id: type, type }));
  await close();
  const connection = new DatabaseSync(join(home, 'repertoire.db'));
  connection.exec("UPDATE outcomes SET type = request ->> 'type'");
  outcomeTypes(connection);
  connection.close();

  const later = testHost({ home }).outcomes;
  expect(await later.record(verdict(id, { id: 'Quality', type: 'QUALITY' }))).toMatchObject({ type: 'Quality' });
  expect(await later.compare({ program: 'sample' })).toMatchObject({
    type: 'Quality',
    types: ['Quality', 'Équité'],
    groups: [{ verdicts: { positive: 2 } }],
  });
  expect(await later.compare({ program: 'sample', type: 'ÉQUITÉ' })).toMatchObject({ type: 'Équité' });
  expect(await later.list({ type: 'ÉQUITÉ' })).toMatchObject([{ type: 'équité ' }, { type: 'Équité' }]);
});

test('only what has ended can be judged, and only at a time since it began', async () => {
  const { outcomes, runs, publish, run } = setUp();
  await publish('1', [step.tool('a'), step.approval('b')]);
  const { id, createdAt } = await run();
  const refused = (request: ReturnType<typeof verdict>, code: string) =>
    expect(outcomes.record(request)).rejects.toMatchObject({ code });
  await refused(verdict(id), 'not_finished');
  await refused(verdict(id, { step: 2 }), 'not_finished');
  await refused(verdict(id, { step: 3 }), 'unknown_step');
  await refused(verdict('nobody'), 'unknown_run');
  await refused(verdict(id, { step: 1, observedAt: createdAt - 1 }), 'bad_observation_time');
  await refused(verdict(id, { step: 1, observedAt: Date.now() + 3_600_000 }), 'bad_observation_time');
  await refused(verdict(id, { step: 1, scoreBasisPoints: 10_001 }), 'bad_request');
  await refused(verdict(id, { step: 1, type: '' }), 'bad_request');
  await outcomes.record(verdict(id, { step: 1 }));

  await runs.answer({ id, answer: { approved: true } });
  await runs.settled(id);
  const again = await runs.settled((await runs.rerun({ id, fromStep: 2 })).id);
  await refused(verdict(again.id, { step: 1 }), 'carried_step');
  expect((await outcomes.compare({ program: 'sample', by: 'step' })).groups).toMatchObject([
    { handler: 'echo', ended: { completed: 1 }, unjudged: 0 },
  ]);
});

test('deleting a run deletes its outcomes and no others', async () => {
  const { outcomes, runs, publish, run } = setUp();
  await publish('1', [step.tool('a')]);
  const [gone, kept] = [await run(), await run()];
  for (const { id } of [gone, kept]) await outcomes.record(verdict(id));
  await runs.remove({ ids: [gone.id] });
  expect(await outcomes.list({})).toMatchObject([{ runId: kept.id }]);
});

test('outcomes that cannot be read are unavailable, not absent', async () => {
  const { outcomes, home, publish, run } = setUp();
  await publish('1', [step.tool('a')]);
  await outcomes.record(verdict((await run()).id));
  const db = openDatabase(join(home, 'repertoire.db'));
  db.run("UPDATE outcomes SET request = '{'");
  db.close();
  const coverage = { status: 'unavailable', eligible: 0, unresolvedBasisPoints: 10_000 };
  expect(await outcomes.compare({ program: 'sample' })).toMatchObject({ coverage, groups: [{ coverage }] });
});

test('a script records, lists and compares from the command line', async () => {
  const { home, publish, run } = setUp();
  await publish('1', [step.tool('a')]);
  const { id, revision } = await run();
  const cli = (...args: string[]) => runCli(['outcomes', ...args], { home });

  const { json } = await cli('record', id, 'corrected', '--score', '7500', '--key', 'k', '--note', 'Late', '--json');
  expect(json).toMatchObject({ outcome_id: 'k', run_id: id, revision, score_basis_points: 7500, source: 'cli' });
  const [list, compared, text, conflict, misuse] = await Promise.all([
    cli('list', '--run', id, '--json'),
    cli('compare', 'sample', '--min-concluded', '1', '--json'),
    cli('compare', 'sample'),
    cli('record', id, 'positive', '--key', 'k', '--json'),
    cli('record', id, 'great'),
  ]);
  expect(list.json).toEqual({ outcomes: [json] });
  expect(compared.json).toMatchObject({ coverage: { status: 'healthy' }, groups: [{ verdicts: { corrected: 1 } }] });
  expect(text.stdout).toMatch(new RegExp(`${revision?.slice(0, 7)} +1/1 +0 +1 +0 +0 +0 .*insufficient`));
  expect(conflict).toMatchObject({ exit: 1, json: { code: 'idempotency_conflict' } });
  expect(misuse.exit).toBe(2);
});
