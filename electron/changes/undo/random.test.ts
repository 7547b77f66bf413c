import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { changed, treeOf } from '#test/undo';

// Few names, so that one command often lands on what another left.
const name = fc.constantFrom('a', 'b', 'c 売');
const path = fc.array(name, { minLength: 1, maxLength: 3, size: 'max' }).map((names) => `'${names.join('/')}'`);
const content = fc.constantFrom('', 'one\\n', 'two\\r\\n', '\\xef\\xbb\\xbfthree', '\\0\\xff');
const mode = fc.constantFrom('700', '755', '750', '777');

const withParents = (at: string) => `mkdir -p "$(dirname ${at})"`;
const command = fc.oneof(
  fc.tuple(path, content).map(([at, text]) => `${withParents(at)}; printf '${text}' > ${at}`),
  fc.tuple(path, content).map(([at, text]) => `rm -rf ${at}; ${withParents(at)}; printf '${text}' > ${at}`),
  fc.tuple(path, content).map(([at, text]) => `printf '${text}' >> ${at}`),
  fc.tuple(path, name).map(([at, inner]) => `rm -f ${at}; mkdir -p ${at}; echo in > ${at}/'${inner}'`),
  path.map((at) => `mkdir -p ${at}`),
  path.map((at) => `rm -rf ${at}`),
  fc.tuple(path, path).map(([from, to]) => `${withParents(to)}; mv ${from} ${to}`),
  fc.tuple(name, name).map(([from, to]) => `mv '${from}' '${to}'`),
  fc.tuple(path, path).map(([target, at]) => `rm -rf ${at}; ln -s ${target} ${at}`),
  fc.tuple(mode, path).map(([bits, at]) => `chmod ${bits} ${at}`),
);
const script = fc.array(command, { minLength: 3, maxLength: 10 }).map((lines) => `${lines.join('; ')}; true`);
const detours = fc.array(fc.tuple(fc.constantFrom('undo' as const, 'redo' as const), fc.nat()), { maxLength: 4 });

test('random changes, undone, give the first tree, and redone, the second, whatever was undone singly', async () => {
  const host = testHost();
  const steps = fc.array(script, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(script, steps, detours, async (setUp, commands, singles) => {
    const { id, workdir, before, after } = await changed(host, setUp, ...commands);
    const changes = await host.changes.list({ id });
    for (const [direction, tree] of [
      ['undo', before],
      ['redo', after],
    ] as const) {
      for (const [way, pick] of singles) {
        const paths = changes
          .slice(pick % changes.length)
          .slice(0, 1)
          .map((change) => change.path);
        const foretold = await host.changes[way]({ id, paths, dryRun: true });
        expect(await host.changes[way]({ id, paths })).toEqual(foretold);
      }
      expect((await host.changes[direction]({ id })).reasons).toEqual([]);
      expect(treeOf(workdir)).toEqual(tree);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});
