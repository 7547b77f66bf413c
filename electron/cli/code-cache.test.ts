import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../test/cli';
import { ROOT } from '../../test/environment';
import { tempFolder } from '../../test/files';

/** The built entry, over a command that prints one word. */
function installation(files = {}) {
  const out = tempFolder({
    'cli.cjs': "exports.main = () => console.log(require('./chunks/word.cjs').word + require('node:path').sep.length);",
    'chunks/word.cjs': "exports.word = 'один';",
    ...files,
  });
  copyFileSync(join(ROOT, 'out/repertoire.cjs'), join(out, 'repertoire.cjs'));
  function run() {
    const { stdout, stderr, status } = spawnSync(process.execPath, [join(out, 'repertoire.cjs')], { encoding: 'utf8' });
    return [status, stdout + stderr];
  }
  const caches = () =>
    readdirSync(join(out, 'compiled'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
  return { out, run, caches };
}

test('keeps what was compiled, and never runs it in place of a file that has changed', () => {
  const { out, run, caches } = installation();
  expect([run(), run()]).toEqual([
    [0, 'один1\n'],
    [0, 'один1\n'],
  ]);
  expect(caches()).toHaveLength(2);

  const chunk = join(out, 'chunks/word.cjs');
  writeFileSync(chunk, "exports.word = 'пять';");
  utimesSync(chunk, 1, 1);
  expect(run()).toEqual([0, 'пять1\n']);
});

test('starts with a damaged cache, or with nowhere to keep one', () => {
  const { run, caches } = installation();
  run();
  for (const cache of caches()) writeFileSync(cache, 'damaged');
  expect(run()).toEqual([0, 'один1\n']);
  expect(installation({ compiled: 'a file in the way' }).run()).toEqual([0, 'один1\n']);
});

test('a command that formats nothing does not wait for locale data', async () => {
  const trap = 'Number.prototype.toLocaleString = Intl.DateTimeFormat = Intl.Collator = () => process.exit(7);';
  const env = { NODE_OPTIONS: `--require "${join(tempFolder({ 'trap.cjs': trap }), 'trap.cjs')}"` };
  expect(await runCli(['runs', 'list', '--json'], { home: tempFolder(), env })).toMatchObject({ exit: 0 });
});
