import type { Command } from 'commander';
import { describeRestore } from '../../backup/words';
import { dataFolder } from '../../base/paths';
import { addExamples } from '../help';
import type { Session } from '../session';

export function addBackupCommands(program: Command, session: Session): void {
  const backup = program.command('backup').description('back up and restore the data folder');
  addExamples(
    backup,
    'backup create ~/Backups',
    'backup create before-update.tar.gz',
    'backup restore before-update.tar.gz',
  );

  backup
    .command('create')
    .description('save programs, drafts, runs, chats and settings, but no keys; the app may be running')
    .argument('[path]', 'a new file, or the folder to put one in', '.')
    .action(async (destination: string) => {
      const { path, bytes } = await (await session.host()).system.backUp({ destination });
      const text = `Wrote ${path}\nIt holds no keys, and no bound checkouts: those stay where they are.`;
      session.reply({ json: { ok: true, path, bytes, includes_keys: false }, text });
    });

  backup
    .command('restore')
    .description('replace the data with a backup, and keep what was there; quit the app first')
    .argument('<file>', 'the backup')
    .action(async (file: string) => {
      const { restoreBackup } = await import('../../backup/restore');
      const restored = await restoreBackup(dataFolder(process.env), file);
      const { createdAt, previous = null, heldRuns, heldTriggers } = restored;
      session.reply({
        json: { ok: true, created_at: createdAt, previous, held_runs: heldRuns, held_triggers: heldTriggers },
        text: describeRestore(restored),
      });
    });
}
