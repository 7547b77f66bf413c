import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../files';
import { callsIn, parseOnly } from './command-tree';
import { commandsOf, PAGES, worksOnTheClone } from './pages';
import { setScene } from './scenes';

/** The install tests compile and run the TypeScript. */
const NOT_FILES = ['sh', 'console', 'text', 'mermaid', 'ts'];

/** JSON starts the command only as an MCP client's configuration. */
const callsOf = ({ language, text }) =>
  language === 'json' ? Object.values(JSON.parse(text).mcpServers ?? {}).map(({ args }) => args) : callsIn(text);

describe.each(PAGES.filter(({ blocks }) => blocks.length > 0).map((page) => [page.path, page]))('%s', (_, page) => {
  const followed = page.blocks.filter(({ needs }) => needs === undefined);
  const runnable = (block) => commandsOf(block).filter((command) => !worksOnTheClone(command));

  if (followed.some((block) => runnable(block).length > 0)) {
    test('can be followed from top to bottom', async () => {
      const { shell, unusedReplies } = await setScene(page.path);
      for (const block of followed) {
        if (block.file) writeFiles(shell.folder(), { [block.file]: `${block.text}\n` });
        for (const { line, exit, output } of runnable(block)) {
          const result = await shell.enter(line);
          expect(result.exit, `$ ${line}\n${result.output}\n`).toBe(exit);
          if (output !== undefined) expect(result.output, `$ ${line}`).toBe(output);
        }
      }
      expect(unusedReplies()).toEqual([]);
    });
  }

  test('leaves no example unchecked', async () => {
    const lastUse = followed.findLastIndex((block) => runnable(block).length > 0);
    const unused = followed.filter(({ file, language }, index) =>
      file ? index > lastUse : !NOT_FILES.includes(language),
    );
    expect(unused).toEqual([]);

    // A reader never sees a fence's attributes.
    const files = page.blocks.flatMap(({ file }) => file ?? []);
    expect(files.filter((file) => !page.spans.some((span) => span.endsWith(basename(file))))).toEqual([]);

    for (const words of page.blocks.filter(({ needs }) => needs).flatMap(callsOf)) {
      await expect(parseOnly(words), words.join(' ')).resolves.toBeUndefined();
    }
  });
});

test('a command that is only parsed is still refused for bad usage', async () => {
  const lines = [
    'ExecStart=/usr/bin/repertoire worker \\\n  --onse',
    'repertoire sources add "a b" c',
    'repertoire oaf compile a.oaf --target rust | less',
  ];
  const calls = callsIn(lines.join('\n'));
  const refusals = await Promise.all(calls.map((words) => parseOnly(words).catch(String)));
  expect(refusals).toEqual(['--onse', 'too many', 'rust'].map((cause) => expect.stringContaining(cause)));
});
