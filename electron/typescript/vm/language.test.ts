import { expect, test } from 'vitest';
import { runTypeScript } from '#test/typescript';

const AsyncFunction = (async () => {}).constructor;

/** The bundler rewrites `await`, and QuickJS has faults of its own. Each of these adds to `seen`. */
const AWAITS = {
  'what a loop goes through': 'for (const a of await [1, 2]) seen.push(a);',
  'deep inside that': 'for (const [k, v] of Object.entries({ a: await 1, b: ")" })) { seen.push(k, v); }',
  'that, over many lines': `for (const {
      a,
      b = 5
    } of [1, 2].map(function (a) {
      return { a };
    }).concat(await { a: 3 })) seen.push(a, b);`,
  'that, in loops with labels': `twice: outer: for (const a of await [1, 2, 3]) for (var b of (seen.push(0), await [a, 9])) {
      if (a === 3) break twice;
      if (b === 9) continue outer;
      seen.push(b);
    }`,
  'that, before an else': 'let a; if (seen) for (a of await "ab") seen.push(a); else seen.push(0); seen.push(a);',
  'that, with a loop inside it': `const __of = 7;
    for (const a of await (async () => { for (const b of await [1]) return [b, __of]; })()) seen.push(a);`,
  'that, in generators': `function* plain() { for (const a of yield 1) yield a; }
    async function* both() { for (const a of await [1, 2]) yield a; }
    const generator = plain();
    seen.push(generator.next(), generator.next([5]), generator.return(6));
    for await (const a of await both()) seen.push(a);`,
  "a loop's names": 'for (const { a = await 1 } of [{}, { a: 2 }]) seen.push(a);',
  'other loops': `for (const k in await { a: 1 }) seen.push(k);
    for (let i = await 0; i < await 2; i += await 1) seen.push(i);
    do seen.push(await 1); while (await false);`,
  'a return from loops': `seen.push(await (async () => {
      for (const a of [1]) for (const k in { k: 1 }) try { return await [a, k]; } finally { seen.push(await 0); }
    })());`,
  'catch and finally': `for (const a of [1, 2]) try { await Promise.reject({ a }); }
    catch ({ a, b = await 3 }) { seen.push(await a, b); continue; } finally { seen.push(await 'end'); }`,
  'a switch': 'switch (await 2) { case await 1: break; case await 2: seen.push(await 2); default: seen.push(3); }',
  'patterns and spreads': `const [a = await 1, ...b] = await [undefined, ...await [2]];
    const { [await 'c']: c, ...d } = { c: await 3, ...await { e: 4 } };
    seen.push(a, b, c, d, Math.max(...await [1], await 2), new Array(await 1, await 2));`,
  operators: `const o = { f: (a) => a };
    o.a ??= await 1; o[await 'a'] += await 2; o.a **= await 2;
    seen.push(o?.f?.(await 1), o.g?.(await 1) ?? null, o.a, \`\${await 1}\`, String.raw\`\${await 2}\`, delete o[await 'a']);`,
  classes: `class A extends (await Object) { async m() { return 1; } static [await 'k'] = 2; }
    class B extends A { #p = 3; f = async () => this.#p; async m() { return [await super.m(), await this.f(), arguments.length]; } }
    seen.push(await new B().m(0), A.k);`,
  'an async generator that is left early': `async function* inner() { try { yield 1; yield 2; } finally { seen.push(await 'closed'); } }
    async function* outer() { try { yield* inner(); } finally { await 0; seen.push('too'); } }
    for (const each of [inner, outer]) for await (const a of each()) { seen.push(a); break; }`,
};

test.each(Object.entries(AWAITS))('an await in %s does what it does in Node', async (_name, code) => {
  const body = `const seen = [];\n${code}\nreturn seen;`;
  const { output, failure } = await runTypeScript(`export default async function () { ${body} }`);
  expect(failure ?? output).toEqual(await AsyncFunction(body)());
});

test('a loop that awaits its items keeps the places of its errors', async () => {
  const traceOf = async (head: string, statement: string) => {
    const text = `export default async function () {\nfor (const a of await ${head}) {\n${statement}\n}\n}`;
    return (await runTypeScript(text)).failure.trace;
  };
  expect(await traceOf('null.items', '')).toContain('main.program.ts:2:');
  expect(await traceOf('[null]', 'a.b;')).toContain('main.program.ts:3:');
});
