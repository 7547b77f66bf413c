import { describe, expect, test } from 'vitest';
import { testHost } from '#test/host';
import { typescript } from '#test/programs';
import { logged, requestFor, settle } from '#test/runs';
import { BEGIN, runTypeScript, startTypeScript } from '#test/typescript';
import { shareOf } from './meter';

const running = (body: string, options?: object) =>
  runTypeScript(`export default async function () {\n${body}\n}`, options);

/** Remembers something, waits, and then says what it remembered. */
const NEIGHBOUR = `import { sleep } from 'repertoire/program';
  export default async function () {
    const drawn = Math.random();
    console.log('before');
    await sleep(1);
    return drawn;
  }`;

describe('a program that never waits', () => {
  test.each([
    ['a loop that catches everything', 'for (;;) try { for (;;) Math.abs(1); } catch {} finally { continue; }'],
    ['a regular expression', `/(a+)+$/.test('a'.repeat(64) + 'b');`],
    ['a chain of microtasks', 'for (;;) await null;'],
    ['one long call of a built-in', `'a'.repeat(1e7).indexOf('a'.repeat(1e6) + 'b');`],
  ])('is stopped in %s', async (_name, body) => {
    const { failure } = await running(body, { busyMs: 200 });
    expect(failure).toMatchObject({ code: 'time_limit', message: expect.stringContaining('limit of 0.2 s') });
  });

  test('is told where it was, and keeps what it printed', async () => {
    const { failure, printed } = await running(`console.log('started');\nfor (;;) Math.abs(1);`, { busyMs: 400 });
    expect(failure.trace).toContain('main.program.ts:3:');
    expect(printed).toBe('started\n');
  });

  test('is charged for processor time only', () => {
    expect(shareOf(8 * 3600_000, 3, 1)).toBe(3);
    expect(shareOf(50, 10, 2)).toBe(5);
    expect(shareOf(50, 200, 1)).toBe(50);
    // The host was busy for a minute, and did not see the answer.
    expect(shareOf(60_000, 60_000, 1)).toBe(100);
  });

  test('holds up no other program, and ends when it is cancelled', async () => {
    const { output: drawn } = await runTypeScript(NEIGHBOUR);
    const neighbours = await Promise.all([1, 2, 3, 4].map(() => startTypeScript(NEIGHBOUR)));
    await Promise.all(neighbours.map(({ say }) => say(BEGIN)));
    const cancel = new AbortController();
    const options = { busyMs: Number.POSITIVE_INFINITY, signal: cancel.signal };
    const busy = await Promise.all([1, 2].map(() => startTypeScript('for (;;);', options)));
    const stopped = Promise.allSettled(busy.map(({ say }) => say(BEGIN)));

    for (const { say, close } of neighbours) {
      expect(await say({ type: 'result', key: '1', value: null })).toEqual([
        { type: 'return', scope: '', value: drawn },
      ]);
      expect(await close()).toBe('before\n');
    }
    expect((await running('return 1;')).output).toBe(1);
    cancel.abort();
    expect((await stopped).map(({ reason }) => reason.code)).toEqual(['cancelled', 'cancelled']);
  });
});

describe('memory', () => {
  test.each([
    ['a list', 'const all = []; for (;;) all.push(new ArrayBuffer(3e7));'],
    ['a list, though the error is caught', 'const all = []; for (;;) try { all.push(new ArrayBuffer(3e7)); } catch {}'],
    ['a text', `for (let text = 'x'; ; ) text += text;`],
    ['a chain of small objects', 'const most = new ArrayBuffer(48e7); for (let chain = most; ; ) chain = { chain };'],
  ])('runs out for %s that grows without end, and a waiting program goes on', async (_name, body) => {
    const neighbour = await startTypeScript(NEIGHBOUR);
    await neighbour.say(BEGIN);
    const { failure } = await running(body);
    expect(failure).toMatchObject({ code: 'memory_limit', message: expect.stringContaining('512 MiB') });
    expect(failure.trace).toContain('main.program.ts:2:');
    expect(await neighbour.say({ type: 'result', key: '1', value: null })).toMatchObject([{ type: 'return' }]);
    await neighbour.close();
  });

  test('may be used up to near the limit, over many waits, while a neighbour goes on', async () => {
    const neighbour = await startTypeScript(NEIGHBOUR);
    await neighbour.say(BEGIN);
    const { output } = await running(`const { sleep } = await import('repertoire/program');
      const all = [];
      while (all.length < 9) { all.push(new ArrayBuffer(5e7)); await sleep(1); }
      return all.length;`);
    expect(output).toBe(9);
    expect(await neighbour.say({ type: 'result', key: '1', value: null })).toMatchObject([{ type: 'return' }]);
    expect(await neighbour.close()).toBe('before\n');
  });

  test.each([
    ['results', 'await (async () => new ArrayBuffer(4e6))();'],
    ['cycles', 'const cycle = [new ArrayBuffer(4e6)]; cycle.push(cycle);'],
  ])('is not used up by large %s that are no longer needed', async (_name, statement) => {
    expect(await running(`for (let i = 0; i < 150; i++) { ${statement} }\nreturn 'done';`)).toMatchObject({
      output: 'done',
    });
  });
});

describe('recursion', () => {
  test.each([
    ['a function', 'const down = (n) => down(n + 1) + 1; down(0);'],
    ['an async function', 'const down = async (n) => await down(n + 1); await down(0);'],
    ['a getter', 'const item = { get size() { return this.size; } }; item.size;'],
    ['a getter of the result', 'return { get size() { return this.size; } };'],
    ['a generator', 'function* all() { yield* all(); } [...all()];'],
    ['a replacement', `const swap = (text) => text.replace(/a/, swap); swap('a');`],
    ['toJSON', 'JSON.stringify({ toJSON() { return JSON.stringify(this); } });'],
    ['JSON.stringify', 'let list = []; for (let i = 0; i < 1e5; i++) list = [list]; JSON.stringify(list);'],
    ['JSON.parse', `JSON.parse('['.repeat(1e6));`],
    ['the parser of code', `new Function('('.repeat(1e6));`],
    ['the parser of regular expressions', `new RegExp('(?:'.repeat(1e6));`],
  ])('without end in %s names the limit and the line', async (_name, body) => {
    const { failure } = await running(body);
    expect(failure).toMatchObject({ code: 'stack_limit', message: expect.stringContaining('1 MiB of stack') });
    expect(failure.trace).toContain('main.program.ts:2:');
    expect(failure.trace.split('\n').length).toBeLessThan(25);
  });

  test('may go thousands of calls deep', async () => {
    expect((await running('const sum = (n) => (n ? n + sum(n - 1) : 0); return sum(4000);')).output).toBe(8_002_000);
  });
});

describe('printing', () => {
  test('without end is stopped, and the last of it is kept whole', async () => {
    const { failure, printed } = await running(`for (;;) try { console.log('é'.repeat(50_000)); } catch {}`);
    expect(failure).toMatchObject({ code: 'print_limit', message: expect.stringContaining('16 MiB') });
    expect(printed).toMatch(/^\[Earlier output left out\.\]\né{8191}\n$/);
  });

  test('keeps every character', async () => {
    expect((await running(`console.log('a\\0b 😀');`)).printed).toBe('a\0b 😀\n');
  });
});

test('in a host, each fault ends its own run, while another goes on and a cancel is heard', async () => {
  const host = testHost();
  const start = (name: string, body: string) =>
    host.runs.start(requestFor(typescript(name, body), { allow: ['write'] }));
  const busy = await start('busy', `await write('log.txt', 'busy\\n'); for (;;) try { for (;;); } catch {}`);
  await logged(busy, 'busy');
  const ended = await Promise.all(
    [
      start('hungry', 'const all = []; for (;;) all.push(new ArrayBuffer(3e7));'),
      start('deep', 'const down = () => down() + 1; down();'),
      start('loud', `for (;;) console.log('a'.repeat(1e6));`),
      start('sound', 'await sleep(1); return task;'),
    ].map((started) => settle(host, started)),
  );
  expect(ended.map(({ error, output }) => error?.code ?? output)).toEqual([
    'memory_limit',
    'stack_limit',
    'print_limit',
    'Go',
  ]);
  expect(await settle(host, host.runs.cancel({ id: busy.id }))).toMatchObject({ status: 'cancelled' });
});

describe('what a program can reach', () => {
  test('holds nothing of Node, and not the bridge', async () => {
    const { output } = await running(`
      const { sleep } = await import('repertoire/program');
      const failure = await sleep(-1).catch((error) => error);
      const probe = 'return [typeof process, typeof require, typeof module, typeof Buffer, typeof WebAssembly, typeof __bridge, typeof std, typeof os]';
      const makers = [Function, sleep.constructor, console.log.constructor, failure.constructor.constructor];
      return [...new Set(makers.flatMap((make) => make(probe)()))];`);
    expect(output).toEqual(['undefined']);
  });

  test.each(['node:fs', 'std', './main.js', 'constructor'])('holds no module %s', async (name) => {
    const { failure } = await running(`const [name] = ['${name}']; await import(name);`);
    expect(failure.message).toContain(`cannot import "${name}"`);
  });

  test('holds nothing that another program left', async () => {
    await running('globalThis.left = 1; Object.prototype.polluted = 1;');
    expect((await running('return [typeof left, typeof {}.polluted];')).output).toEqual(['undefined', 'undefined']);
  });
});
