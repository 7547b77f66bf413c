import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { FileChange } from '#shared/contract/authoring';
import type { SourceUpdate } from '#shared/contract/sources';
import { Failure, messageOf } from '#shared/failure';
import { LIMITS } from '#shared/limits';

export interface Remote {
  clone(url: string): Promise<void>;
  /** Fetches, and changes no file. */
  check(): Promise<SourceUpdate>;
  apply(commit: string): Promise<void>;
}

const TIMEOUT_MS = 5 * 60_000;
const OFFERED = 'refs/repertoire/offered';
const CHANGES: Record<string, FileChange['change']> = { A: 'added', D: 'removed' };

/** The repository's name, as `git clone` would choose it. */
export const labelOf = (url: string): string => url.replace(/(\.git)?\/*$/, '').replace(/^.*[/:\\]/, '') || url;

/** The URL is shown, stored and backed up, so it may hold no secret. A token can pass for a user name. */
export function refuseCredentials(url: string): void {
  if (!/^\s*(https?:\/\/[^/]*|[\w+]+:\/\/[^/]*:[^/]*)@/i.test(url)) return;
  throw new Failure(
    'url_has_credentials',
    "The URL holds a user name or password. Leave that out, and keep it in Git's credential helper.",
  );
}

/** A clone in `folder`. It uses the user's own Git, for the sake of their keys and credential helpers. */
export function createRemote(folder: string, env: NodeJS.ProcessEnv, signal?: AbortSignal): Remote {
  // Inherited from a hook, these would point Git at another repository.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...inherited } = env;

  async function git(...args: string[]): Promise<string> {
    const options = {
      cwd: folder,
      env: { ...inherited, GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'https:ssh:file' },
      timeout: TIMEOUT_MS,
      maxBuffer: LIMITS.valueBytes,
      signal,
    };
    try {
      return (await promisify(execFile)('git', args, options)).stdout;
    } catch (error) {
      const cause = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
      throw new Failure('git_failed', `git ${args[0]} failed: ${cause}`);
    }
  }

  const commitOf = async (ref: string): Promise<string> => (await git('rev-parse', '--verify', ref)).trim();

  async function changes(): Promise<FileChange[]> {
    // `--text` keeps the repository's own attributes from hiding a change as "binary".
    const diff = ['diff', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color', '--text', 'HEAD', OFFERED];
    const patches = (await git(...diff)).split(/^(?=diff --git )/m);
    const statuses = [...(await git(...diff, '--name-status', '-z')).matchAll(/(\w)\0([^\0]+)\0/g)];
    return statuses.map(([, status = '', path = '']) => {
      // A file that became a link, or the reverse, is printed as a removal and an addition.
      const patch = patches.splice(0, status === 'T' ? 2 : 1).join('');
      return { path, change: CHANGES[status] ?? 'changed', patch };
    });
  }

  return {
    async clone(url) {
      await git('clone', '--quiet', '--origin', 'origin', '--config', 'core.autocrlf=false', '--', url, '.');
    },
    async check() {
      await git('fetch', '--quiet', 'origin', `+HEAD:${OFFERED}`);
      return { current: await commitOf('HEAD'), commit: await commitOf(OFFERED), changes: await changes() };
    },
    async apply(commit) {
      const offered = await commitOf(OFFERED).catch(() => undefined);
      if (commit.length < 7 || !offered?.startsWith(commit)) {
        throw new Failure(
          'revision_moved',
          `${commit} is not the update that was last shown. Check for changes again.`,
        );
      }
      // Unlike `--hard`, this stops at an edit that it would lose.
      await git('reset', '--quiet', '--keep', offered);
    },
  };
}
