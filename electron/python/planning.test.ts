import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { FOREVER } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { packageFolder, runPackage } from '#test/python';

/** The user has said "be quick", and the application allows no high effort. */
const WORK = `from openprogram.agentic_programming import llm
from openprogram.programs.workflow.planning import plan_parameters
def work(task):
    try:
        plan = plan_parameters(
            task,
            parameters={"effort": ["low", "medium", "high"], "timeout_s": {"min": 30, "max": 600, "integer": True}},
            fallback={"effort": "medium", "timeout_s": 300},
            fixed={"model": "mock-large"},
            constraints={"timeout_s": {"max": 120}},
            limits={"effort": ["low", "medium"]},
        )
    except Exception:
        return "swallowed"
    return llm("Work.", **plan)`;

const CHOSEN = { effort: 'low', timeout_s: 60 };
const start = ({ runs }) =>
  runs.start({ program: { path: packageFolder('demo', WORK) }, input: { task: 'x' }, workdir: tempFolder() });

test('one tool-free, bounded request chooses every value, and they reach the work and the run view', async () => {
  const { host, mock } = await hostWithModel([JSON.stringify(CHOSEN), 'Done.']);
  const { id, output, plan } = await runPackage(host, packageFolder('demo', WORK));
  expect({ output, plan }).toEqual({ output: 'Done.', plan: { ...CHOSEN, model: 'mock-large' } });
  expect(mock.requests.map(({ body }) => body.tools)).toEqual([undefined, undefined]);
  const [planning, , work] = await Promise.all([1, 2, 3].map((number) => host.runs.step({ id, number })));
  expect(planning.input).toMatchObject({ timeoutMs: 30_000 });
  expect(work.input).toMatchObject({ effort: 'low', timeoutMs: 60_000, model: 'mock-large' });
});

test.each([
  ['a missing field', '{"effort": "low"}'],
  ['an extra field', JSON.stringify({ ...CHOSEN, model: 'mine' })],
  ['a wrong type', JSON.stringify({ ...CHOSEN, timeout_s: '60' })],
  ['a value out of range', JSON.stringify({ ...CHOSEN, timeout_s: 1 })],
  ["a value past the user's constraint", JSON.stringify({ ...CHOSEN, timeout_s: 600 })],
  ["a value past the application's limit", JSON.stringify({ ...CHOSEN, effort: 'high' })],
  ['a failed request', { status: 400 }],
])('%s gives the whole fallback, within the constraint and with no second request', async (_, reply) => {
  const { host } = await hostWithModel([reply, 'Done.']);
  const { output, plan } = await runPackage(host, packageFolder('demo', WORK));
  expect({ output, plan }).toEqual({
    output: 'Done.',
    plan: { effort: 'medium', timeout_s: 120, model: 'mock-large' },
  });
});

test('a cancel while planning starts no work', async () => {
  const { host, mock } = await hostWithModel([{ text: '{', hold: FOREVER }]);
  const { id } = await start(host);
  await expect.poll(() => mock.requests.length).toBe(1);
  await host.runs.cancel({ id });
  expect(await host.runs.settled(id)).toMatchObject({ status: 'cancelled', plan: undefined, stepCount: 1 });
});

test('a resumed run works to the saved plan, and does not plan again', async () => {
  const { host, mock } = await hostWithModel([JSON.stringify(CHOSEN), { text: 'D', hold: FOREVER }, 'Done.']);
  const { id } = await start(host);
  await expect.poll(() => mock.requests.length).toBe(2);
  await host.close();
  const { runs } = testHost({ home: host.home, env: mock.env() });
  await runs.resume({ id });
  expect(await runs.settled(id)).toMatchObject({ output: 'Done.', plan: CHOSEN });
  expect(mock.requests[2].raw).toBe(mock.requests[1].raw);
});
