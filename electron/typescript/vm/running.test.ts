import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Failure } from '#shared/failure';
import { BEGIN, runTypeScript, startTypeScript } from '#test/typescript';

const IMPORT = `import { llm, readText, sleep, step } from 'repertoire/program';`;

/** The body starts on line 2. */
const running = (body: string, options?: object) =>
  runTypeScript(`${IMPORT} export default async function (input) {\n${body}\n}`, options);

const refuse = () => {
  throw new Failure('not_found', 'There is no such file.', { data: { path: 'a' } });
};

describe('a result', () => {
  test('keeps large integers, and gives a Date as text', async () => {
    const body = `return { big: input.id + 1n, small: 1n, at: new Date(0), gone: undefined, list: [undefined], ['__proto__']: 1 };`;
    const { output } = await running(body, { input: { id: 2n ** 60n } });
    expect(Object.entries(output)).toEqual([
      ['big', 2n ** 60n + 1n],
      ['small', 1],
      ['at', '1970-01-01T00:00:00.000Z'],
      ['list', [null]],
      ['__proto__', 1],
    ]);
  });

  test.each([
    ['{ rows: [1, 0 / 0] }', 'has NaN at rows.1'],
    ['{ seen: new Set() }', 'has a Set at seen'],
    ['[Promise.resolve()]', 'Is an await missing?'],
    ['() => 1', 'is a function'],
    ['{ at: new Date("soon") }', 'has an invalid Date at at'],
    ['((a) => Object.assign(a, { self: a }))({})', 'has a circular reference at self'],
  ])('such as %s is refused with its place', async (value, words) => {
    const { failure } = await running(`return ${value};`);
    expect(failure).toMatchObject({ code: 'not_json', message: expect.stringContaining(words) });
  });
});

describe('a program that fails', () => {
  test.each([
    ['export const main = () => 1;', 'no_entry', 'no default export'],
    ['export default 5;', 'no_entry', 'not a function'],
    [`export default () => { throw 'plain text'; };`, 'program_error', 'The program threw plain text'],
    ['export default () => { throw { status: 4 }; };', 'program_error', 'The program threw {"status":4}'],
    ['export default () => Promise.reject();', 'program_error', 'The program threw undefined'],
    ['export default () => { throw Object.create(null); };', 'program_error', 'The program threw {}'],
    [
      'export default () => { throw new Proxy({}, { getPrototypeOf() { throw 1; } }); };',
      'program_error',
      'cannot be read',
    ],
    ['null.x; export default () => 1;', 'program_error', "TypeError: cannot read property 'x' of null"],
  ])('as %s says why', async (text, code, words) => {
    expect((await runTypeScript(text)).failure).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test("is traced through the author's files, with its cause", async () => {
    const files = {
      'lib/check.ts': `type N = number;\nexport function check(n: N) {\n  throw new RangeError('bad', { cause: 'é' });\n}`,
    };
    const text = `import { check } from './lib/check';\nexport default async function () {\n  await null;\n  check(1);\n}`;
    expect((await runTypeScript(text, { files })).failure.trace.replace(/:\d+(\)?)$/gm, '$1').split('\n')).toEqual([
      'RangeError: bad',
      '    at check (lib/check.ts:3)',
      '    at main.program.ts:4',
      'Caused by é',
    ]);
  });

  test('names each async function once, and so does a stack that it prints', async () => {
    const body = `async function inner() { throw new Refusal('no'); }
      class Refusal extends Error { constructor(text) { super(text); Error.captureStackTrace(this, Refusal); } }
      const outer = async () => await inner();
      await outer().catch((error) => { console.log('It failed\\n' + error.stack.trimEnd()); throw error; });`;
    const { failure, printed } = await running(body);
    const frames = (text) => text.match(/\w+ \(.*:\d+(?=:\d+\))/g).slice(-3);
    const expected = ['inner (main.program.ts:2', 'outer (main.program.ts:4', 'default (main.program.ts:5'];
    expect([frames(failure.trace), frames(printed)]).toEqual([expected, expected]);
    expect(printed).toMatch(/^It failed\n( {4}at .*main\.program\.ts.*\n)+$/);
  });

  test('at the top of a file that it imports late names only the place', async () => {
    const { failure } = await running(`await import('./late');`, { files: { 'late.ts': 'export {};\nnull.x;' } });
    expect(failure.trace.split('\n')[1]).toMatch(/^ {4}at late\.ts:2:\d+$/);
  });

  test('with a huge message keeps both its ends, and the place', async () => {
    const { failure } = await running(`throw new Error('<' + 'x'.repeat(299_998) + '>');`);
    expect(failure.message).toMatch(/^<x+\n\[200000 characters left out\.\]\nx+>$/);
    expect(failure.trace.slice(-50)).toContain('main.program.ts:2:');
  });

  test('in a call keeps the failure, and names the line of the call', async () => {
    const { failure } = await running(`await null;\nawait readText('a');`, { answer: refuse });
    expect(failure).toMatchObject({ code: 'not_found', message: 'There is no such file.', data: { path: 'a' } });
    expect(failure.trace).toMatch(/^Failure: There is no such file\.\n {4}at main\.program\.ts:3:\d+$/);
  });

  test('inside our own code, after an await there, names the line of the call', async () => {
    const { failure } = await running(`await null;\nawait new Response('{').json();`);
    expect(failure.trace).toMatch(/^SyntaxError: .*\n {4}at main\.program\.ts:3:\d+$/);
  });
});

describe('a rejection', () => {
  test.each([
    ['when the program returns', `(async () => { throw new Error('lost'); })();`],
    ['further down a chain', `Promise.resolve().then(() => Promise.reject(new Error('lost'))).then(() => 1);`],
    ['when it leaves the program waiting', `await new Promise(async () => { throw new Error('lost'); });`],
  ])('that nothing handles fails the run %s', async (_name, body) => {
    const { failure } = await running(body);
    expect(failure.message).toBe('A promise was rejected, and nothing awaited or caught it: lost');
    expect(failure.trace).toContain('main.program.ts:2:');
  });

  test('may be handled after a wait, or by losing a race', async () => {
    const body = `const [file, nap] = [readText('a'), sleep(1)];
      await Promise.race([nap, readText('b')]);
      return file.catch((error) => error.code);`;
    const answer = (name) => (name === 'sleep' ? null : refuse());
    expect(await running(body, { answer })).toMatchObject({ output: 'not_found' });
  });
});

describe('a scope', () => {
  const STEPS = `${IMPORT}
    async function* naps() { yield await sleep(1); }
    async function work() {
      for await (const _ of naps()) await { then: (done) => sleep(2).then(done) };
      return Math.random();
    }
    export default async () => [...(await Promise.all([step('a', work), step('b', work)])), Math.random()];`;
  const keysOf = (events) => events.map(({ key }) => key);
  const invoke = (key) => ({ type: 'invoke', key, scope: `${key}/`, callback: 'body', args: {} });
  const result = (key, value = null) => ({ type: 'result', key, value });

  test('follows await, and has random numbers of its own', async () => {
    const [first, resumed] = await Promise.all([startTypeScript(STEPS), startTypeScript(STEPS)]);
    onTestFinished(() => Promise.all([first.close(), resumed.close()]));
    expect(keysOf(await first.say(BEGIN))).toEqual(['1', '2']);
    expect(keysOf(await first.say(invoke('1')))).toEqual(['1/1']);
    expect(keysOf(await first.say(invoke('2')))).toEqual(['2/1']);
    expect(keysOf(await first.say(result('1/1')))).toEqual(['1/2']);
    expect(keysOf(await first.say(result('2/1')))).toEqual(['2/2']);
    const [[a], [b]] = [await first.say(result('1/2')), await first.say(result('2/2'))];
    await first.say(result('1', a.value));
    const [{ value }] = await first.say(result('2', b.value));
    expect(new Set(value).size).toBe(3);

    await resumed.say(BEGIN);
    await resumed.say(result('1', a.value));
    expect(await resumed.say(result('2', b.value))).toEqual([{ type: 'return', scope: '', value }]);
  });
});

describe("the run's own", () => {
  test('random numbers follow its seed, and its clock stands still within a turn', async () => {
    const body =
      'const drawn = Array.from({ length: 2000 }, Math.random); return { drawn, now: [Date.now(), +new Date()] };';
    const [a, b, other] = await Promise.all(['1', '1', '2'].map((seed) => running(body, { begin: { seed } })));
    expect(a.output).toEqual(b.output);
    expect(a.output.now).toEqual([BEGIN.time, BEGIN.time]);
    expect(new Set([...a.output.drawn, ...other.output.drawn]).size).toBe(4000);
    expect(new Set(a.output.drawn.map((drawn) => Math.floor(drawn * 10)))).toEqual(new Set(Array(10).keys()));
  });

  /** Every way between local time and instants, each hour and a half around the changes of 2024. */
  const LOCAL_TIMES = `
    const seen = [];
    for (const [month, day] of [[2, 9], [2, 30], [3, 6], [9, 5], [9, 26], [10, 2]]) {
      for (let minutes = 0; minutes < 48 * 60; minutes += 90) {
        const made = new Date(2024, month, day, 0, minutes);
        const text = new Date(Date.UTC(2024, month, day, 0, minutes)).toISOString().slice(0, -1);
        const moved = [new Date(made).setDate(day + 1), new Date(made).setHours(2, 30), new Date(NaN).setFullYear(2024, month)];
        seen.push([+made, made.getHours(), made.getTimezoneOffset() + 0, String(made).slice(0, 33), Date.parse(text), +new Date(text), ...moved].join());
      }
    }
    return seen;`;

  test.each(['America/New_York', 'Europe/Berlin', 'Australia/Lord_Howe', 'Asia/Kathmandu'])(
    'time zone %s gives the times that Node gives there',
    async (timeZone) => {
      const { output } = await running(LOCAL_TIMES, { begin: { timeZone } });
      vi.stubEnv('TZ', timeZone);
      onTestFinished(() => vi.unstubAllEnvs());
      expect(output).toEqual(new Function(LOCAL_TIMES)());
    },
  );
});
