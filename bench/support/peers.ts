import { chownSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { command } from './commands';
import { scratchFolder } from './scratch';

const PEERS = resolve('.tools/bench-peers');
const NOBODY = 65_534;

export const PEERS_PYTHON = join(PEERS, 'bin/python');

/** Into a folder of their own: they are no dependency of the product. */
export async function installPeers(): Promise<void> {
  const options = { env: process.env };
  if (!existsSync(PEERS_PYTHON)) await command(['python3', '-m', 'venv', PEERS], options);
  await command([PEERS_PYTHON, '-m', 'pip', 'install', '--quiet', '-r', 'bench/peers/requirements.txt'], options);
}

/** A server with PostgreSQL's default settings, on a socket in its own folder. */
export async function startPostgres(): Promise<{ url: string; stop(): Promise<unknown> }> {
  const programs = await command(['pg_config', '--bindir']).catch(() => {
    throw new Error('DBOS needs PostgreSQL. Install it so that pg_config is on the PATH.');
  });
  const folder = scratchFolder();
  // It refuses to run as root.
  const uid = process.getuid?.() === 0 ? NOBODY : undefined;
  if (uid) chownSync(folder, uid, uid);
  const control = (...args: string[]): Promise<string> =>
    command([join(programs.trim(), 'pg_ctl'), '--pgdata', join(folder, 'data'), ...args], { cwd: folder, uid });
  await control('init', '--options', '--username bench --auth trust');
  await control('start', '--log', join(folder, 'log'), '--options', `-h '' -k '${folder}'`);
  return { url: `postgresql://bench@/postgres?host=${encodeURIComponent(folder)}`, stop: () => control('stop') };
}
