import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { Failure, messageOf } from '#shared/failure';
import { endTree } from '../base/end-tree';
import { findExecutable, searchPath } from '../base/executables';
import type { Foundation } from '../foundation';
import { gitFailure } from './git-failures';

/** Each call rejects with a `Failure` in our own words. */
export interface Git {
  folder: string;
  bytes(...args: string[]): Promise<Buffer>;
  line(...args: string[]): Promise<string>;
  /** For a command that is given `-z`. */
  list(...args: string[]): Promise<string[]>;
}

const TIMEOUT_MINUTES = 5;

/** The user's own Git, for the sake of their keys and credential helpers, in the clone of `url` at `folder`. */
export function openGit(
  { env, resident }: Pick<Foundation, 'env' | 'resident'>,
  { path: folder, url }: { path: string; url: string },
  signal?: AbortSignal,
): Git {
  // Inherited from a hook, these would point Git at another repository.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...inherited } = env;
  const settings = {
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'https:ssh:file',
    // A clone that has lost its `.git` must not be taken for a repository around the data folder.
    GIT_CEILING_DIRECTORIES: dirname(folder),
    // Its complaints are recognized in English.
    LANGUAGE: 'en',
  };
  // A group of its own can be ended with its helpers. A command stays on its terminal, where SSH asks for passphrases.
  const detached = process.platform !== 'win32' && (resident || !(isatty(0) || isatty(2)));

  async function bytes(...args: string[]): Promise<Buffer> {
    if (signal?.aborted) throw cancelled();
    const git = findExecutable('git', env);
    if (!git) throw notStarted(`it is not on the PATH, ${searchPath(env)}`);
    const child = spawn(git, args, {
      cwd: folder,
      env: { ...inherited, ...settings },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached,
      windowsHide: true,
    });
    let stopped: Failure | undefined;
    function stop(reason: Failure): void {
      stopped = reason;
      if (detached || process.platform === 'win32') endTree(child);
      else child.kill();
    }
    const cancel = (): void => stop(cancelled());
    const timer = setTimeout(() => stop(tooSlow(url)), TIMEOUT_MINUTES * 60_000);
    signal?.addEventListener('abort', cancel);
    try {
      const output = Promise.all([buffer(child.stdout), text(child.stderr)]);
      const [status, endedBy] = await once(child, 'exit').catch((error) => Promise.reject(notStarted(error)));
      if (stopped) throw stopped;
      // On a terminal, Ctrl+C may reach Git before it reaches us.
      if (endedBy === 'SIGINT') throw cancelled();
      const [stdout, stderr] = await output;
      if (status !== 0) throw gitFailure(stderr, url);
      return stdout;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  return {
    folder,
    bytes,
    line: async (...args) => String(await bytes(...args)).trim(),
    list: async (...args) =>
      String(await bytes(...args))
        .split('\0')
        .slice(0, -1),
  };
}

const cancelled = (): Failure => new Failure('cancelled', 'It was cancelled, and nothing has changed.');

const tooSlow = (url: string): Failure =>
  new Failure('git_failed', `${url} did not answer in full within ${TIMEOUT_MINUTES} minutes. Check your connection.`);

const notStarted = (error: unknown): Failure =>
  new Failure('git_failed', `Git could not be started (${messageOf(error)}). Install it, then try again.`);
