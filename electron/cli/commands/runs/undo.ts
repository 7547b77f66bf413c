import type { Command } from 'commander';
import type { UndoResult } from '#shared/contract/changes';
import { shellWord } from '#shared/shell-word';
import { revealed } from '#shared/text';
import { addExamples } from '../../help';
import { EXIT, type Session } from '../../session';
import { countOf } from '../storage';

type UndoOptions = { redo?: boolean; shared?: boolean; dryRun?: boolean };

const MOST_LISTED = 100;

export function addUndoCommand(group: Command, session: Session): void {
  const command = group
    .command('undo')
    .description('put back the files that a run changed, but for those that someone else has changed too')
    .argument('<id>')
    .argument('[path...]', "only these files or folders, named from the run's folder")
    .option('--redo', 'take back an undo')
    .option('--shared', "also undo the changes that may be another run's")
    .option('--dry-run', 'only say what would happen')
    .action(async (id: string, named: string[], options: UndoOptions) => {
      const { changes, tools } = await session.host();
      const { redo, shared, dryRun } = options;
      const paths = named.length > 0 ? named : undefined;
      const result = tools.redact(await changes[redo ? 'redo' : 'undo']({ id, paths, shared, dryRun }));
      const same = ['repertoire', 'runs', 'undo', id, ...named].map(shellWord).join(' ');
      const hints = [
        result.reasons.some(({ code }) => code === 'shared') && `To undo what may be another's too: ${same} --shared\n`,
        !redo && !dryRun && result.restored.length > 0 && `To take this back: ${same} --redo\n`,
      ];
      session.reply({
        json: result,
        text: report(result, options),
        aside: revealed(hints.filter(Boolean).join('')),
        exit: result.ok ? EXIT.success : EXIT.failure,
      });
    });
  addExamples(command, 'runs undo ID', 'runs undo ID notes.md out', 'runs undo ID --dry-run', 'runs undo ID --redo');
}

function section(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more, which --json lists`] : [];
  return [
    title,
    ...[...lines.slice(0, MOST_LISTED), ...more].map((line) => `  ${revealed(line).replaceAll('\n', '\\n')}`),
  ];
}

function report({ restored, reasons, remains }: UndoResult, { redo, dryRun }: UndoOptions): string {
  const [verb, did] = redo ? ['redo', 'Redid'] : ['undo', 'Undid'];
  return [
    ...(restored.length + reasons.length === 0 ? [`There is nothing to ${verb}.`] : []),
    ...section(`${dryRun ? `This would ${verb}` : did} ${countOf(restored.length, 'change')}:`, restored),
    ...section(
      `${dryRun ? 'This would leave' : 'Left'} ${countOf(reasons.length, 'change')} alone:`,
      reasons.map(({ path, message }) => `${path}: ${message}`),
    ),
    ...section('Not taken back:', remains),
  ].join('\n');
}
