import { expect, test } from 'vitest';
import { digestOf } from '#shared/digest';
import { SURROUNDINGS } from '#shared/formats/scripted/surroundings';
import { SURROUNDINGS_CALL } from '#shared/reuse/past';
import { continued } from '#test/continuing';
import { hostWithModel } from '#test/mock-provider-fixture';
import { script, typescript } from '#test/programs';
import { requestFor, runOf, settle } from '#test/runs';

const inTypeScript = (inserted = '') =>
  typescript(
    'dice',
    `const drawn = [];
    const draw = () => [Math.random(), crypto.randomUUID()];
    /** Rolls. */
    function roll() { return drawn.push(draw()); }
    ${inserted}
    for (const _ of [1, 2]) drawn.push(await step('same', draw));
    drawn.push(await step('outer', async () => { ${inserted} return step('same', draw); }));
    await agent('Roll.', { tools: [roll] });
    return drawn.flat();`,
  );

const inPython = (inserted = 'None') =>
  script(
    'dice',
    `import random, uuid

def draw(_=None):
    return [random.random(), str(uuid.uuid4())]

def outer():
    ${inserted}
    return step("same", draw)

def main(task: str):
    """Rolls dice."""
    ${inserted}
    drawn = [step("same", draw), step("same", draw), step("outer", outer), *parallel_map(draw, [1, 2])]
    return sum([*drawn, *parallel_map(draw, [1])], [])`,
  );

const START = { ...SURROUNDINGS_CALL, id: '1', within: '', label: 'Start', input: null, time: 1, isEffect: false };
const ROLLING = [{ toolCalls: [{ name: 'roll', arguments: {} }] }, 'Done.'];

test.each([
  ['typescript', inTypeScript, "await step('new', () => Math.random());", 8],
  ['script', inPython, 'step("new", draw), parallel_map(str, [1])', 12],
])('a call that is inserted in a %s program shifts no random number', async (_, program, inserted, count) => {
  const { host } = await hostWithModel(ROLLING);
  const first = await runOf(host, program());
  expect([first.error, new Set(first.output).size]).toEqual([undefined, count]);
  expect((await continued(host, first, program(inserted))).output).toEqual(first.output);
});

// The digests are those of the numbers that a version from before `seedsByName` drew from this seed.
test.each([
  ['typescript', inTypeScript, '4b398fced4f10b6b'],
  ['script', inPython, 'e1b0cde2d0959702'],
])(
  'a %s run with the seed of an earlier version keeps its numbers, also when continued',
  async (_, program, digest) => {
    const { host } = await hostWithModel(ROLLING);
    const past = [{ ...START, result: { value: SURROUNDINGS } }];
    const first = await settle(host, host.runs.startWith(requestFor(program()), { past }));
    expect([first.error, digestOf(first.output).slice(0, 16)]).toEqual([undefined, digest]);
    expect((await continued(host, first)).output).toEqual(first.output);
  },
);

test('a script that chooses its seed gets the numbers that earlier versions gave it', async () => {
  const { host } = await hostWithModel();
  const program = script(
    'sampler',
    `import random

def main(task: str):
    """Samples."""
    random.seed(42)
    return [step("outer", lambda: step("inner", random.random)), *parallel_map(lambda _: random.random(), [1, 2])]`,
  );
  const past = [{ ...START, result: { value: SURROUNDINGS } }];
  const earlier = await settle(host, host.runs.startWith(requestFor(program), { past }));
  expect(earlier.output).toHaveLength(3);
  expect((await runOf(host, program)).output).toEqual(earlier.output);
});
