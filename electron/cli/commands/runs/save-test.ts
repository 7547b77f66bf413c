import { relative } from 'node:path';
import type { Command } from 'commander';
import type { RecordingRequest } from '#shared/contract/recordings';
import { Failure } from '#shared/failure';
import { shellWord } from '#shared/shell-word';
import { revealed } from '#shared/text';
import { confirm } from '../../confirm';
import type { Reply, Session } from '../../session';

type Flags = Pick<RecordingRequest, 'name' | 'replace'> & { dryRun?: boolean; yes?: boolean };

export function addSaveTestCommand(group: Command, session: Session): void {
  group
    .command('save-test')
    .description('save a run beside its program, as a test that replays offline')
    .argument('<run>', "the run's id")
    .argument('[path]', "the program's working copy; by default, the source that was run")
    .option('--name <name>', "the test's name; by default, the first words of the input")
    .option('--replace', 'write over the test of that name')
    .option('--dry-run', 'print the file, and save nothing')
    .option('--yes', 'do not show the file and ask first')
    .action(async (id: string, path: string | undefined, flags: Flags) =>
      session.reply(await saveTest(session, { id, path }, flags)),
    );
}

const warningLines = (warnings: string[]): string => warnings.map((each) => `Warning: ${revealed(each)}\n`).join('');

async function saveTest(session: Session, run: RecordingRequest, { dryRun, yes, ...naming }: Flags): Promise<Reply> {
  const { recordings } = await session.host();
  const request = { ...run, ...naming };
  const isAsked = !yes && !session.json && process.stdin.isTTY && process.stderr.isTTY;
  const shown = dryRun || isAsked ? await recordings.preview(request) : undefined;
  if (shown) {
    const { path, text, warnings } = shown;
    const aside = `${warningLines(warnings)}It would be saved as ${path}\n`;
    if (dryRun) return { json: { ok: true, path, text, warnings }, text: text.trimEnd(), aside };
    session.progress(`${text}\n${warningLines(warnings)}`);
    if (!(await confirm(`It holds the run's data. Save it as ${relative('.', path)}?`))) {
      throw new Failure('declined', 'Nothing was saved.');
    }
  }
  const { path, program, warnings } = await recordings.save({ ...request, digest: shown?.digest });
  return {
    json: { ok: true, path, ...(warnings.length > 0 && { warnings }) },
    text: `Saved ${path}\nNext: repertoire workflows test ${shellWord(relative('.', program) || '.')}`,
    aside: shown ? undefined : `${warningLines(warnings)}It holds the run's data. Read it before you share it.\n`,
  };
}
