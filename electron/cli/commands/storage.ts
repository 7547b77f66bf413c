import type { Command } from 'commander';
import { formatBytes } from '#shared/format-bytes';
import type { Storage } from '../../storage';
import { addExamples } from '../help';
import type { Reply, Session } from '../session';
import { table } from '../table';

export const NOT_ERASED =
  'Traces of what was deleted may still be in the database. "repertoire storage compact" removes them.';

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export function addStorageCommands(program: Command, session: Session): void {
  const group = program.command('storage').description('see what the data folder holds');
  addExamples(group, 'storage show', 'storage compact');

  group
    .command('show', { isDefault: true })
    .description('show the size of each part of the data folder (the default)')
    .action(async () => session.reply(await contentsReply((await session.host()).storage)));

  group
    .command('compact')
    .description('rebuild the database, without a trace of what was deleted or replaced')
    .action(async () => {
      const { storage } = await session.host();
      await storage.compact();
      session.reply(await contentsReply(storage));
    });
}

async function contentsReply(storage: Storage): Promise<Reply> {
  const { path, bytes, parts, runCount, erased } = await storage.contents();
  const { keepRunsDays } = await storage.retention();
  const kept = keepRunsDays === null ? 'until you delete them' : `for ${countOf(keepRunsDays, 'day')} after they end`;
  const text = [
    `${path} holds ${formatBytes(bytes)}.`,
    table(parts.map((part) => [part.label, formatBytes(part.bytes).padStart(8), part.detail])),
    `It has ${countOf(runCount, 'run')}. Runs are kept ${kept}.`,
    ...(erased ? [] : [NOT_ERASED]),
  ];
  return {
    json: { path, bytes, parts: parts.map(({ id, bytes }) => ({ id, bytes })), run_count: runCount, erased },
    text: text.join('\n\n'),
  };
}
