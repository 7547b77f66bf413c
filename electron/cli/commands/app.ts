import { type Command, InvalidArgumentError } from 'commander';
import { interrupted, type Session } from '../session';

export function addAppCommands(program: Command, session: Session): void {
  program
    .command('serve')
    .description('serve the app to a browser on this machine')
    .option('--port <number>', 'listen on this port instead of a free one', parsePort)
    .action(({ port }: { port?: number }) => serveUntilInterrupted(session, port));
}

async function serveUntilInterrupted(session: Session, port?: number): Promise<void> {
  const { serve } = await import('../../serve');
  const server = await serve(await session.host({ resident: true }), { ui: session.installation.ui, port });
  const stopped = interrupted();
  session.reply({ json: { url: server.url }, text: `Repertoire is at ${server.url}\nPress Ctrl+C to stop.` });
  await stopped;
  await server.close();
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}
