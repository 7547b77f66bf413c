import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { dataFolder } from '../../paths';
import { electronBinary, hasDisplay } from '../../system/desktop';
import { headlessPlatform } from '../../system/headless-platform';
import { EXIT, interrupted, type Session } from '../session';

export function addAppCommands(program: Command, session: Session): void {
  program
    .command('app')
    .description('open the app (the default)')
    .action(() => openApp(session));
  program
    .command('serve')
    .description('serve the app to a browser on this machine')
    .option('--port <number>', 'listen on this port instead of a free one', parsePort)
    .action(({ port }: { port?: number }) => serveUntilInterrupted(session, { port }));
}

async function openApp(session: Session): Promise<void> {
  const { root } = session.installation;
  const binary = electronBinary(root);
  const display = hasDisplay(process.env);
  if (binary && display) {
    const [status] = await once(spawn(binary, [root], { stdio: ['ignore', process.stderr, process.stderr] }), 'exit');
    if (status === 0) return session.reply({ json: { ok: true }, text: '', exit: EXIT.success });
    session.progress('Electron did not run, so the same app is served to your browser.\n');
  } else {
    const missing = display ? "Electron's binary is not installed" : 'There is no display';
    session.progress(`${missing}, so the same app is served to your browser.\n`);
  }
  await serveUntilInterrupted(session, { openBrowser: display });
}

async function serveUntilInterrupted(
  session: Session,
  options: { port?: number; openBrowser?: boolean },
): Promise<void> {
  const { serve } = await import('../../serve');
  const server = await serve(await session.host({ resident: true }), {
    ui: session.installation.ui,
    port: options.port,
  });
  const stopped = interrupted();
  session.reply({ json: { url: server.url }, text: `Repertoire is at ${server.url}\nPress Ctrl+C to stop.` });
  // The address is printed already, so a missing browser loses nothing.
  if (options.openBrowser)
    await headlessPlatform(dataFolder(process.env))
      .openLink(server.url)
      .catch(() => {});
  await stopped;
  await server.close();
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}
