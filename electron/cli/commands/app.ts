import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { dataFolder } from '../../base/paths';
import { sandboxRemedy } from '../../system/chromium-sandbox';
import { electronBinary, hasDisplay } from '../../system/desktop';
import { addExamples } from '../help';
import { interrupted, type Session } from '../session';

const LAST_WORDS = 20_000;
const DRAIN_MS = 1_000;

export function addAppCommands(program: Command, session: Session): void {
  const app = program
    .command('app')
    .description('open the app (the default)')
    .option('--replace', 'first close the app that this command opened earlier')
    .action(async ({ replace = false }: { replace?: boolean }) => {
      const { lockApp } = await import('../../system/succession');
      const lock = await lockApp(dataFolder(process.env), replace);
      await openApp(session, Promise.race([interrupted(), lock.replaced])).finally(lock.end);
    });
  addExamples(app, 'app', 'app --replace');

  const serve = program
    .command('serve')
    .description('serve the app to a browser on this machine')
    .option(
      '--port <number>',
      "listen on this port instead of the data folder's usual one; 0 takes a free one",
      parsePort,
    )
    .action(({ port }: { port?: number }) => serveUntil(interrupted(), session, { port }));
  addExamples(serve, 'serve', 'serve --port 4680 --json');
}

async function openApp(session: Session, stop: Promise<void>): Promise<void> {
  const { root } = session.installation;
  const binary = electronBinary(root);
  const display = hasDisplay(process.env);
  const complaint = binary && display ? await runElectron(binary, root, stop) : '';
  if (complaint === undefined) return session.reply({ json: { ok: true }, text: '' });
  const remedy = binary && sandboxRemedy(complaint, binary);
  if (remedy) session.progress(`\n${remedy}\n`);
  const cause = !display ? 'There is no display' : binary ? 'Electron failed' : "Electron's binary is not installed";
  session.progress(`${cause}, so the same app is served to your browser.\n`);
  await serveUntil(stop, session, { openBrowser: display });
}

/** If it could not start or ended with an error, gives the last that it printed. */
async function runElectron(binary: string, root: string, stop: Promise<void>): Promise<string | undefined> {
  // Terminals inside editors built on Electron may pass this on, and it would start the binary as plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const electron = spawn(binary, [root], { env, stdio: ['ignore', process.stderr, 'pipe'] });
  void stop.then(() => electron.kill());
  let complaint = '';
  electron.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    process.stderr.write(chunk);
    complaint = (complaint + chunk).slice(-LAST_WORDS);
  });
  const drained = finished(electron.stderr).catch(() => {});
  const [status] = await once(electron, 'exit').catch(() => [1]);
  // Something that it started, such as a browser, may hold the pipe open for good.
  await Promise.race([drained, delay(DRAIN_MS, undefined, { ref: false })]);
  electron.stderr.destroy();
  return status === 0 || electron.killed ? undefined : complaint;
}

async function serveUntil(
  stop: Promise<void>,
  session: Session,
  { port, openBrowser }: { port?: number; openBrowser?: boolean },
): Promise<void> {
  const { serve } = await import('../../serve');
  const server = await serve(await session.host({ resident: true }), { ui: session.installation.ui, port });
  session.reply({ json: { url: server.url }, text: `Repertoire is at ${server.url}\nPress Ctrl+C to stop.` });
  if (openBrowser) {
    const { headlessPlatform } = await import('../../system/headless-platform');
    // The address is printed already, so a missing browser loses nothing.
    await headlessPlatform(dataFolder(process.env))
      .openLink(server.url)
      .catch(() => {});
  }
  await stop;
  await server.close();
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}
