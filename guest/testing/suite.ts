// Collects the tests while their file is evaluated.
import { format, objDisplay } from '@vitest/utils/display';
import { Failure } from '../core';
import { fail } from './trial';

export type Body = () => unknown;

type Mode = 'run' | 'skip' | 'only';

type Hook = 'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll';

export type Case = { name: string; mode: Mode; body: Body };

export type Suite = { name: string; mode: Mode; members: (Suite | Case)[]; hooks: Record<Hook, Body[]> };

const emptySuite = (name: string, mode: Mode): Suite => ({
  name,
  mode,
  members: [],
  hooks: { beforeAll: [], beforeEach: [], afterEach: [], afterAll: [] },
});

const root = emptySuite('', 'run');
let open: Suite | undefined = root;

/** Ends the collecting. */
export function collected(): Suite {
  open = undefined;
  return root;
}

function suiteFor(caller: string, body: unknown): Suite {
  if (typeof body !== 'function') fail(new Failure('invalid_test', `${caller}() takes a function to run.`));
  if ((body as Body).length > 0) {
    fail(
      new Failure(
        'invalid_test',
        `The function of ${caller}() is given nothing. In place of done, use async and await.`,
      ),
    );
  }
  return open ?? fail(new Failure('invalid_test', `${caller}() cannot be called inside a test, or after an await.`));
}

function addCase(mode: Mode, name: string, body: Body): void {
  suiteFor('test', body).members.push({ name: String(name), mode, body });
}

function addSuite(mode: Mode, name: string, body: Body): void {
  const parent = suiteFor('describe', body);
  open = emptySuite(String(name), mode);
  parent.members.push(open);
  const returned = body();
  open = parent;
  if (returned instanceof Promise) {
    throw new Failure('invalid_test', `The function of describe('${name}') cannot be async. Await inside its tests.`);
  }
}

interface Declare {
  (name: string, body: () => unknown): void;
  /**
   * Declares one for each row. In the name, `%s` stands for the next value of the row, and `$key` for a property.
   *
   * @example
   * test.each([[1, 'one'], [2, 'two']])('spells %s', async (number, word) => { … });
   */
  each<Row extends readonly unknown[] | []>(
    rows: readonly Row[],
  ): (name: string, body: (...row: Row) => unknown) => void;
  each<Row>(rows: readonly Row[]): (name: string, body: (row: Row) => unknown) => void;
}

interface Declarer extends Declare {
  /** Lists it as skipped, and does not run it. */
  skip: Declare;
  /** Runs this one alone, while you work on it. The tests do not pass until it is taken out again. */
  only: Declare;
  /** Lists one that is still to be written. */
  todo(name: string): void;
}

function titleOf(name: string, row: unknown[]): string {
  const values = row.slice(0, name.match(/%[sdifjo]/g)?.length ?? 0);
  const named = Object(row[0]);
  return format(name, ...values).replace(/\$(\w+)/g, (written, key) =>
    key in named ? objDisplay(named[key]) : written,
  );
}

function declarer(add: typeof addCase): Declarer {
  function inMode(mode: Mode): Declare {
    const each = (rows: readonly unknown[]) => (name: string, body: (...row: never[]) => unknown) => {
      if (rows.length === 0)
        throw new Failure('invalid_test', `each() has no rows for "${name}", so nothing is tested.`);
      const isSpread = rows.every(Array.isArray);
      for (const row of rows) {
        const values = (isSpread ? row : [row]) as never[];
        add(mode, titleOf(name, values), () => body(...values));
      }
    };
    return Object.assign((name: string, body: Body) => add(mode, name, body), { each }) as Declare;
  }
  const todo = (name: string): void => addCase('skip', name, () => {});
  return Object.assign(inMode('run'), { skip: inMode('skip'), only: inMode('only'), todo });
}

/**
 * Declares a test. Each starts with no call replaced, and with the clock at 2030-01-01T12:00:00Z.
 *
 * @example
 * test('labels a crash as a bug', async () => {
 *   mock.llm('bug');
 *   expect(await triage({ title: 'It crashes' })).toBe('bug');
 * });
 */
export const test: Declarer = declarer(addCase);

/** Another name for `test`. */
export const it: Declarer = test;

/** Groups tests under a name, with hooks of their own. */
export const describe: Declarer = declarer(addSuite);

const hook = (name: Hook) => (body: Body) => void suiteFor(name, body).hooks[name].push(body);

/** Runs before each test of its file or `describe`. What it replaces stays replaced in that test. */
export const beforeEach: (body: () => unknown) => void = hook('beforeEach');

/** Runs after each test of its file or `describe`, even one that failed. */
export const afterEach: (body: () => unknown) => void = hook('afterEach');

/** Runs once, before the tests of its file or `describe`. To replace a call for them all, use `beforeEach`. */
export const beforeAll: (body: () => unknown) => void = hook('beforeAll');

/** Runs once, after the tests of its file or `describe`. */
export const afterAll: (body: () => unknown) => void = hook('afterAll');
