// An author's tests, through the command that an author uses.
import { expect, test } from 'vitest';
import { runCli } from '../cli';
import { type Files, tempFolder } from '../files';
import { TRIAGE_PROGRAM } from '../triage-program';

const IMPORTS = `import { afterEach, beforeAll, beforeEach, describe, expect, mock, test } from 'repertoire/test';
import program from './a.program';
`;

const ASKS = `import { llm } from 'repertoire/program';
export default async () => llm('Hi').catch(() => 'Caught');`;

async function gate(program: string, tests?: string, more: Files = {}) {
  const cwd = tempFolder({
    'a.program.ts': program,
    ...(tests !== undefined && { 'a.test.ts': IMPORTS + tests }),
    ...more,
  });
  const { json, stderr } = await runCli(['workflows', 'test', 'a.program.ts', '--json'], { cwd, home: tempFolder() });
  return {
    ok: json.ok,
    warnings: json.warnings?.map(({ code }) => code),
    output: json.test_output ?? stderr + json.error,
  };
}

/** What the report says under each test's name. */
const reports = (output: string) =>
  Object.fromEntries([...output.matchAll(/^([✓✗-] .*)\n((?: {4}.*\n|\n)*)/gm)].map(([, name, text]) => [name, text]));

test('requests, models and approvals are replaced, and what was called can be checked', async () => {
  const { ok, output, warnings } = await gate(
    TRIAGE_PROGRAM,
    `const github = mock.connection('github');
    beforeEach(() => {
      github.fetch('/repos/acme/site/issues?per_page=20', [{ number: 1, title: 'Crash' }, { number: 2, title: 'How?' }]);
      mock.approve(true);
    });
    test('labels', async () => {
      const model = mock.llm('bug', 'question');
      const labelled = github.fetch('POST /repos/acme/site/issues/*/labels', new Response('[]', { status: 201 }));
      expect(await program({ repo: 'acme/site' })).toEqual(['bug', 'question']);
      expect(model).toHaveBeenNthCalledWith(2, 'How?', { choices: ['bug', 'question'] });
      expect(labelled.mock.calls.map(([{ url, json }]) => [url, json])).toEqual([
        ['/repos/acme/site/issues/1/labels', ['bug']],
        ['/repos/acme/site/issues/2/labels', ['question']],
      ]);
    });
    describe('refused', () => {
      test.each([['bug'], ['question']])('as a %s', async (label) => {
        mock.llm(() => label);
        const asked = mock.approve(false);
        await expect(program({ repo: 'acme/site' })).resolves.toBe('Nothing changed.');
        expect(asked).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Apply'), [label, label]);
      });
      test.todo('twice');
    });
    test('passes on a failure', async () => {
      mock.llm(new Error('The provider is down.'));
      await expect(program({ repo: 'acme/site' })).rejects.toThrow('down');
    });`,
  );
  expect(output).toBe(`a.test.ts
✓ labels
✓ refused › as a bug
✓ refused › as a question
- refused › twice (skipped)
✓ passes on a failure
4 passed, 0 failed, 1 skipped
`);
  expect({ ok, warnings }).toEqual({ ok: true, warnings: undefined });
});

test('tools, servers and signals are replaced, and time passes at once but in order', async () => {
  const { output } = await gate(
    'export default () => 1;',
    `import { ask, connection, Failure, glob, list, llm, mcp, readText, sleep, step, waitForSignal, write } from 'repertoire/program';
    test('tools', async () => {
      mock.glob(['a.md']);
      mock.list([{ name: 'a.md', kind: 'file', size: 1, modified: new Date(5) }]);
      mock.readText((path) => path.toUpperCase());
      const written = mock.write();
      await write('b.md', await readText((await glob('*.md'))[0]));
      expect(written).toHaveBeenCalledWith('b.md', 'A.MD');
      expect((await list())[0].modified).toEqual(new Date(5));
    });
    test('named things', async () => {
      mock.mcp('linear').call('find', ({ id }) => ({ id, at: new Date(0) }));
      mock.waitForSignal('paid', { amount: 5 });
      mock.fetch('https://example.com/rates', new Response('Busy', { status: 503 }), { EUR: 1.1 });
      expect(await mcp('linear').call('find', { id: 1 })).toEqual({ id: 1, at: '1970-01-01T00:00:00.000Z' });
      expect(await waitForSignal('paid')).toEqual({ amount: 5 });
      expect((await fetch('https://example.com/rates')).status).toBe(503);
      expect(await (await fetch('https://example.com/rates?base=USD')).json()).toEqual({ EUR: 1.1 });
    });
    test('pages and bytes', async () => {
      const first = new Response(new Uint8Array([255, 0]), { headers: { link: '</items?page=2>; rel="next"' } });
      mock.connection('shop').fetch('/items', first, []);
      const { next } = await connection('shop').fetch('/items');
      expect([next, (await connection('shop').fetch(next)).next]).toEqual(['/items?page=2', undefined]);
      expect(await first.bytes()).toEqual(new Uint8Array([255, 0]));
    });
    test('time', async () => {
      mock.time('2031-05-01T00:00:00Z');
      mock.llm('Quick', () => sleep(9000).then(() => 'Slow'));
      const race = () => Promise.race([llm('Hi'), new Promise((resolve) => setTimeout(resolve, 5000, 'Late'))]);
      expect([await race(), await race()]).toEqual(['Quick', 'Late']);
      mock.ask(() => new Promise(() => {}));
      await expect(ask('Well?', { timeoutMs: 86_400_000 })).rejects.toMatchObject({ code: 'timeout' });
      expect(new Date()).toEqual(new Date('2031-05-02T00:00:05Z'));
    });
    test('steps', async () => {
      expect(new Date().toISOString()).toBe('2030-01-01T12:00:00.000Z');
      expect(await step('Date', () => new Date(0))).toBe('1970-01-01T00:00:00.000Z');
      await expect(step('Fail', () => JSON.parse('{'))).rejects.toBeInstanceOf(Failure);
      expect(program()).toBeOneOf([1, 2]);
    });`,
  );
  expect(output).toBe('a.test.ts\n✓ tools\n✓ named things\n✓ pages and bytes\n✓ time\n✓ steps\n5 passed, 0 failed\n');
});

test('nothing passes by accident, and each failure says what to do and where', async () => {
  const { ok, output } = await gate(
    ASKS,
    `import { bash, glob, llm, readText, sleep } from 'repertoire/program';
    test('different', () => expect({ a: 1, b: [2] }).toEqual({ a: 1, b: [3] }));
    test('not replaced, though caught', async () => expect(await program()).toBe('Caught'));
    test('another route', async () => { mock.fetch('https://a.example/x'); await fetch('https://a.example/x', { method: 'PUT' }); });
    test('no such answer', async () => { mock.llm('maybe'); await llm('Hi', { choices: ['yes', 'no'] }).catch(() => {}); });
    test('program not awaited', () => { mock.llm('Hi'); program().then(() => {}); });
    test('promise checked', () => { mock.llm('Hi'); expect(program()).toBeDefined(); });
    test('check not awaited', async () => { expect(Promise.resolve(1)).resolves.toBe(1); await sleep(1); });
    test('no matcher', () => { expect(1).toBe; });
    test('caught check', () => { try { expect(1).toBe(2); } catch {} });
    test('late check', () => { mock.llm('Hi'); [1].forEach(async () => expect(await llm('Hi')).toBe('Ho')); });
    test('lost rejection', () => { Promise.reject(new RangeError('Lost')); });
    test('waits for ever', () => new Promise(() => {}));
    test('wrong call', async () => { const model = mock.llm('Hi'); await program(); expect(model).toHaveBeenCalledWith('Ho'); });
    test('rejects', () => expect(Promise.reject(new Error('One'))).rejects.toThrow('Two'));
    test('no text', async () => { mock.readText((path) => ({})[path]); await readText('a').catch(() => {}); });
    test('no list', async () => { mock.glob('a.md'); await glob('*'); });
    test('no answer', async () => { mock.bash(); await bash('ls'); });
    test('timer left', () => { setTimeout(() => expect(1).toBe(2), 10); });
    test('too few checks', () => { expect.assertions(2); expect(1).toBe(1); });
    test('no check', () => expect.hasAssertions());
    test('no such input', () => program({ extra: 1 }));
    describe('hooks', () => {
      afterEach(() => { throw new Error('After'); });
      test('fail too', () => {});
    });
    describe('unready', () => {
      beforeAll(() => { throw new Error('Before'); });
      test('never runs', () => {});
    });
    test('passes all the same', async () => { mock.llm('Hi'); expect(await program()).toBe('Hi'); });`,
  );
  const saying = (pattern: RegExp) => expect.stringMatching(pattern);
  expect(reports(output)).toEqual({
    '✗ different': saying(/- {5}3,\n {4}\+ {5}2,.*a\.test\.ts:4:/s),
    '✗ not replaced, though caught': saying(/Add mock\.llm\(answer\) to the test.*a\.program\.ts:2:/s),
    '✗ another route': saying(/mock\.fetch\('PUT https:\/\/a\.example\/x', answer\).*Replaced so far.*a\.test\.ts:6:/s),
    '✗ no such answer': saying(/a run never gets.*"yes","no".*a\.test\.ts:7:/s),
    '✗ program not awaited': saying(/did not wait for the program.*a\.test\.ts:8:/s),
    '✗ promise checked': saying(/was given a promise.*a\.test\.ts:9:/s),
    '✗ check not awaited': saying(/resolves was not awaited.*a\.test\.ts:10:/s),
    '✗ no matcher': saying(/checks nothing.*a\.test\.ts:11:/s),
    '✗ caught check': saying(/expected 1 to be 2/),
    '✗ late check': saying(/expected 'Hi' to be 'Ho'/),
    '✗ lost rejection': saying(/RangeError: Lost/),
    '✗ waits for ever': saying(/does not end/),
    '✗ wrong call': saying(/"Ho".*"Hi"/s),
    '✗ rejects': saying(/Two.*One.*a\.test\.ts:17:/s),
    '✗ no text': saying(/mock\.readText.* a run never gets.*a\.test\.ts:18:/s),
    '✗ no list': saying(/mock\.glob.* a run never gets/),
    '✗ no answer': saying(/mock\.bash.* a run never gets/),
    '✗ timer left': saying(/before its timer fired, and checked nothing/),
    '✗ too few checks': saying(/to make 2 checks, and made 1.*a\.test\.ts:22:/s),
    '✗ no check': saying(/to make a check, and made 0/),
    '✗ no such input': saying(/refuses this input\. extra: .*a\.test\.ts:24:/s),
    '✗ hooks › fail too': saying(/After/),
    '✗ unready › beforeAll': saying(/Before/),
    '- unready › never runs (skipped)': '',
    '✓ passes all the same': '',
  });
  expect(ok).toBe(false);
  expect(output).not.toContain('\x1b');
});

test('the program gets its input as a run gives it, and input that is refused does not test it', async () => {
  const typed = `export default ({ on, count }: { on: Date; /** @minimum 1 */ count: bigint }) => on.getUTCDate() + typeof count;`;
  const [given, refused] = await Promise.all([
    gate(typed, "test('t', () => expect(program({ on: new Date(0), count: 1 })).toBe('1bigint'));"),
    gate(typed, "test('t', () => expect(program({ on: new Date(0), count: 0n })).rejects.toThrow('count: '));"),
  ]);
  expect(given).toMatchObject({ ok: true, warnings: undefined });
  expect(refused).toMatchObject({ ok: true, warnings: [expect.any(String)] });
});

test("a class is shared through the program's file, and a test that has its own copy is told so", async () => {
  const { output } = await gate(
    "import { Refused } from './errors'; export { Refused }; export default async () => { throw new Refused('No'); };",
    `import { Refused as Shared } from './a.program';
    import { Refused } from './errors';
    test('shared', () => expect(program()).rejects.toThrow(Shared));
    test('thrown', () => expect(program()).rejects.toThrow(Refused));
    test('instance', () => expect(program()).rejects.toBeInstanceOf(Refused));
    test('another class', () => expect(program()).rejects.toThrow(RangeError));
    test('the same class', () => expect(program()).rejects.not.toBeInstanceOf(Shared));`,
    { 'errors.ts': 'export class Refused extends Error {}' },
  );
  const hint = 'has its own copy of Refused';
  expect(reports(output)).toEqual({
    '✓ shared': '',
    '✗ thrown': expect.stringContaining(hint),
    '✗ instance': expect.stringContaining(hint),
    '✗ another class': expect.not.stringContaining(hint),
    '✗ the same class': expect.not.stringContaining(hint),
  });
});

test('a step refuses a result that saving would lose, and names itself', async () => {
  const { output } = await gate(
    ASKS,
    `import { step } from 'repertoire/program';
    class Money { #cents = 5; get cents() { return this.#cents; } }
    class Point { x = 1; get double() { return this.x * 2; } }
    test('fields', async () => expect(await step('Aim', () => new Point())).toEqual({ x: 1 }));
    test('getters', () => step('Add up', () => ({ total: new Money() })));`,
  );
  expect(reports(output)).toEqual({
    '✓ fields': '',
    '✗ getters': expect.stringContaining(
      'The result of the step "Add up" has an object whose "cents" is a getter at total,',
    ),
  });
});

const PASSING = "test('passes', async () => { mock.llm('Hi'); expect(await program()).toBe('Hi'); });";

test.each([
  ['no test file', undefined, /has no tests/],
  ['only skipped tests', PASSING.replace('test', 'test.skip'), /ran no test/],
  ['.only', PASSING.replace('test', 'test.only'), /marked \.only/],
  ['a file that throws', `${PASSING} throw new Error('Early');`, /cannot be run\n.*Early\n.*a\.test\.ts:3:/],
  [
    'a timer that throws',
    `test('t', () => new Promise(() => setTimeout(() => JSON.parse('{'))));`,
    /✗ t\n.*SyntaxError/,
  ],
  ['a test that waits for done', "test('t', (done) => {});", /In place of done/],
  [
    'endless polling',
    "test('t', async () => { mock.llm('Hi'); await program(); await new Promise(() => setInterval(() => {})); });",
    /does not end: it has waited.*last call was llm/,
  ],
])('%s does not pass', async (_, tests, said) => {
  expect(await gate(ASKS, tests)).toMatchObject({ ok: false, output: expect.stringMatching(said) });
});

test('tests that leave the program alone say nothing of it, until a scripted one beside them runs it', async () => {
  const idle = "mock.fn(program); test('adds', () => expect(1 + 1).toBe(2));";
  const scripted = (output: string) => ({
    'a.test.yaml': `tests: [{name: greets, replies: {llm: [Hi]}, expect: {output: ${output}}}]`,
  });
  const [alone, beside, failing, only] = await Promise.all([
    gate(ASKS, idle),
    gate(ASKS, idle, scripted('Hi')),
    gate(ASKS, idle, scripted('Ho')),
    gate(ASKS, undefined, scripted('Hi')),
  ]);
  expect(alone).toMatchObject({ ok: true, warnings: [expect.any(String)] });
  expect(beside).toMatchObject({ ok: true, warnings: undefined, output: expect.stringMatching(/✓ adds.*✓ greets/s) });
  expect([failing.ok, only.ok]).toEqual([false, true]);
});
