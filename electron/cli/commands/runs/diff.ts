import type { Command } from 'commander';
import type { Change, ChangeDiff } from '#shared/contract/changes';
import { revealed } from '#shared/text';
import { addExamples } from '../../help';
import type { Session } from '../../session';

const OMISSIONS = { binary: 'It is not text.', large: 'It is too large to show.', no_copy: 'There is no copy of it.' };

export function addDiffCommand(group: Command, session: Session): void {
  const command = group
    .command('diff')
    .description('show what a run made, changed, moved or deleted in its folder')
    .argument('<id>')
    .action(async (id: string) => {
      const { changes, tools } = await session.host();
      const all = await changes.withDiffs({ id });
      const { gaps } = await changes.summary({ id });
      const nothing = gaps.length > 0 ? 'No changes were recorded.' : 'It changed nothing in its folder.';
      session.reply({
        json: { changes: all.map((change) => toJson(change, tools.redact)), gaps: tools.redact(gaps) },
        text: revealed(tools.redact(all.map(describe).join('\n\n') || nothing)),
        aside: revealed(tools.redact(gaps.map((gap) => `${gap}\n`).join(''))),
      });
    });
  addExamples(command, 'runs diff ID', 'runs diff ID --json');
}

function toJson(each: Change & ChangeDiff, redact: (text: string) => string): object {
  const { path, change, patch, from, omitted, state, obstacle } = each;
  const more = { omitted, undone: state === 'undone' || undefined, note: obstacle && redact(obstacle.message) };
  return { path: redact(path), change, patch, from: from && redact(from), ...more };
}

function otherChange({ before, after }: Change): string | undefined {
  if (!before || !after) return undefined;
  if (before.kind !== after.kind) return `It was a ${before.kind}, and is a ${after.kind}.`;
  if (before.kind === 'link' || after.kind === 'link' || before.mode === after.mode) return undefined;
  return `Its mode went from ${before.mode.toString(8)} to ${after.mode.toString(8)}.`;
}

function describe(each: Change & ChangeDiff): string {
  const { path, change, from, before, after, state, obstacle, patch, omitted } = each;
  const name = `${from ? `${from} → ` : ''}${path}${(after ?? before)?.kind === 'folder' ? '/' : ''}`;
  const heading = `${change}: ${name.replaceAll('\n', '\\n')}${state === 'undone' ? ' (undone)' : ''}`;
  const notes = [obstacle?.message, otherChange(each), omitted && OMISSIONS[omitted]];
  return [heading, ...notes.map((note) => note && `  ${note}`), patch?.replace(/\n$/, '')].filter(Boolean).join('\n');
}
