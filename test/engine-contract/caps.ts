import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { testHost } from '../host';
import { startMockProvider } from '../mock-provider';
import { call, colossus, typescript } from '../programs';
import { runOf, settle } from '../runs';
import { step } from '../workflows';
import type { Open } from './engine';

const ask = (id: string, more = {}) => ({ id, type: 'agent', prompt: `${id}?`, ...more });

/** Each request costs $0.25. */
async function capped(open: Open, caps: Record<string, number>) {
  const mock = await startMockProvider(() => ({ text: 'Hi', usage: { input: 100_000, output: 0 } }));
  onTestFinished(mock.close);
  const home = tempFolder();
  const { models } = testHost({ home });
  for (const [program, capUsd] of Object.entries(caps)) await models.setCap({ program, capUsd });
  return { mock, host: await open({ home, env: mock.env('openai') }) };
}

export function caps(open: Open) {
  test('a run waits at its cap, and each consent lets it spend as much again, in this run alone', async () => {
    const { host, mock } = await capped(open, { asker: 0.5 });
    const program = colossus(
      'asker',
      ['a', 'b', 'c', 'd', 'e'].map((id) => ask(id)),
    );
    const { id, waits } = await runOf(host, program, { allow: ['model'] });
    const cap = { program: 'asker', capUsd: 0.5 };
    expect([waits, mock.requests.length]).toMatchObject([[{ kind: 'consent', cap: { ...cap, spentUsd: 0.5 } }], 2]);

    const further = await settle(host, host.runs.consent({ id, decision: 'always' }));
    expect([further.waits, mock.requests.length]).toMatchObject([[{ cap: { ...cap, spentUsd: 1 } }], 4]);
    expect(await host.runs.grants()).toEqual([]);
    const denied = await settle(host, host.runs.consent({ id, decision: 'deny' }));
    expect([denied.status, denied.error?.code, mock.requests.length]).toEqual(['failed', 'denied', 4]);
  });

  test("a cap counts what children spend, and a child's own cap holds under any caller", async () => {
    const { host, mock } = await capped(open, { parent: 0.75, child: 0.25 });
    const files = {
      ...colossus('parent', [ask('first'), call('calls', 'child')]),
      ...colossus('child', [ask('a'), ask('b'), ask('c')]),
    };
    const { id } = await runOf(host, files);
    const reached = [];
    for (let run = await host.runs.show({ id }); run.status === 'waiting'; ) {
      reached.push(`${run.waits[0].cap.program} ${mock.requests.length}`);
      run = await settle(host, host.runs.consent({ id, decision: 'once' }));
    }
    expect([reached, mock.requests.length]).toEqual([['child 2', 'parent 3', 'child 3'], 4]);
  });

  test('one consent serves the requests that wait side by side', async () => {
    const { host, mock } = await capped(open, { fan: 0.25 });
    const { id, waits } = await runOf(
      host,
      colossus('fan', [ask('a'), step.parallel('both', 2, [ask('b')], [ask('c')])]),
    );
    expect(waits).toHaveLength(2);
    await settle(host, host.runs.consent({ id, key: waits[0].key, decision: 'once' }));
    expect(mock.requests.length).toBeGreaterThan(1);
    expect((await host.runs.show({ id })).waits.map(({ cap }) => cap.spentUsd)).not.toContain(0.25);
  });

  test('a request of unknown cost does not lift the cap, and the run says that it was not counted', async () => {
    const { host, mock } = await capped(open, { mixed: 0.25 });
    const body = "await llm('Free?', { model: 'openai/unheard-of' }); await llm('One?'); await llm('Two?');";
    const run = await runOf(host, typescript('mixed', body));
    expect(run).toMatchObject({ usage: { costUsd: null, knownCostUsd: 0.25 }, waits: [{ cap: { spentUsd: 0.25 } }] });
    expect(run.warnings).toEqual([expect.stringContaining('The spending cap of mixed cannot count')]);
    expect(mock.requests).toHaveLength(2);
  });

  test('a program that calls another version of itself is asked once for each of the two runs', async () => {
    const { host, mock } = await capped(open, { twin: 0.25 });
    const metadata = { name: 'twin', version: '2', description: 'A sample' };
    const files = {
      'outer.yaml': colossus('twin', [call('calls', 'twin')], { metadata })['twin.yaml'],
      ...colossus('twin', [ask('a'), ask('b')]),
    };
    const { id } = await runOf(host, files);
    const allow = async () => (await settle(host, host.runs.consent({ id, decision: 'once' }))).status;
    expect([await allow(), await allow(), mock.requests.length]).toEqual(['waiting', 'completed', 2]);
  });
}
