import type { Command } from 'commander';
import type { Session } from '../session';

export function addWorkflowCommands(program: Command, session: Session): void {
  const workflows = program
    .command('workflows')
    .alias('workflow')
    .description('write, test, publish and list programs');

  workflows
    .command('validate')
    .description('check a program without running any of it')
    .argument('<path>', "the program's folder or file")
    .action(async (path: string) =>
      session.reply(await (await import('./workflows/validate')).validate(session, path)),
    );
}
