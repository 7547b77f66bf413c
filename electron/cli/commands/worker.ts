import type { Command } from 'commander';
import { interrupted, type Session } from '../session';
import { examples } from './run-arguments';

export function addWorkerCommand(program: Command, session: Session): void {
  program
    .command('worker')
    .description('serve triggers, timers and queued runs with no window, until interrupted')
    .addHelpText('after', examples('worker'))
    .action(async () => {
      const stop = interrupted();
      await session.host({ resident: true });
      session.reply({ json: { ready: true }, text: 'The worker is ready. Press Ctrl+C to stop it.' });
      // A host's own timers never hold a process open.
      const stayAlive = setInterval(() => {}, 2 ** 30);
      await stop;
      clearInterval(stayAlive);
    });
}
