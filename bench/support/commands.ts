import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';

export const CLI = resolve('out/repertoire.cjs');

/** None of the user's keys or settings, so that nothing can reach a real provider. */
export const ENVIRONMENT: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: process.env.HOME, LANG: 'C.UTF-8' };

export type CommandOptions = { cwd?: string; env?: NodeJS.ProcessEnv; uid?: number };

/** Rejects unless it succeeds. Returns what it printed. */
export async function command(argv: [string, ...string[]], options: CommandOptions = {}): Promise<string> {
  const [file, ...args] = argv;
  const env = { ...ENVIRONMENT, ...options.env };
  return (await promisify(execFile)(file, args, { ...options, env, maxBuffer: 2 ** 28 })).stdout;
}

export const repertoire = (home: string, args: string[], options: CommandOptions = {}): Promise<string> =>
  command([process.execPath, CLI, ...args], { ...options, env: { ...options.env, REPERTOIRE_HOME: home } });
