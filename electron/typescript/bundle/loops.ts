// Every `await` becomes a `yield`, and our QuickJS cannot compile one in what a `for…of` goes through, as in
// `for (const file of await glob('*'))`: github.com/bellard/quickjs/issues/488. This file can go with that fault.
import type { Node } from '@babel/types';
import { parseScript } from '#shared/formats/typescript/syntax/parse';
import { closest, type Visit, walk } from '#shared/formats/typescript/syntax/walk';

type Span = { start: number; end: number };

/** The rest of the line after a loop's `of`, as esbuild prints it. */
const AFTER_OF = /(?:\bfor \(.*?|^ *[}\]]) of (.*)/gm;

const count = (text: string, character: string): number => text.split(character).length - 1;

/** Spares most bundles the parser: their loops' heads each end on one line, which has no `yield`. */
const mayYield = (rest = ''): boolean => rest.includes('yield') || count(rest, '(') >= count(rest, ')');

/** Works out what such a loop goes through before the loop. What follows keeps its line, so the map still holds. */
export function withPlainLoops(code: string): string {
  if (![...code.matchAll(AFTER_OF)].some(([, rest]) => mayYield(rest))) return code;
  const { program } = parseScript('bundle.mjs', code);
  const loops = program ? yieldingLoops(program) : [];
  let name = '__of';
  while (code.includes(name)) name += '_';

  function rewritten(from: number, to: number): string {
    let [text, done] = ['', from];
    for (const { whole, items } of loops) {
      if (whole.start < done || whole.end > to) continue;
      const [head, rest] = [rewritten(whole.start, items.start), rewritten(items.end, whole.end)];
      const opening = `{let ${name}=(`.padEnd(head.length);
      text += `${code.slice(done, whole.start)}${opening}${rewritten(items.start, items.end)});${head}${name}${rest}}`;
      done = whole.end;
    }
    return text + code.slice(done, to);
  }
  return rewritten(0, code.length);
}

const isItems = ({ key, parent }: Visit): boolean => key === 'right' && parent?.node.type === 'ForOfStatement';

/** In the order in which they start. `whole` has the loop's labels too. */
function yieldingLoops(program: Node): { whole: Span; items: Span }[] {
  const yields = walk(program).filter(({ node }) => node.type === 'YieldExpression');
  return [...new Set(yields.flatMap((visit) => closest(visit, isItems) ?? []))]
    .map(({ node, parent }) => {
      const whole = closest(parent, (visit) => visit.parent?.node.type !== 'LabeledStatement');
      return { whole: whole?.node as Span, items: node as Span };
    })
    .sort((a, b) => a.whole.start - b.whole.start);
}
