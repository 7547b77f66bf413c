import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { Failure, isFailure } from '#shared/failure';
import { tooLarge } from '../../base/bounded';
import { isWithin } from '../../base/paths';
import type { ToolContext } from '../builtin';
import { findProgram } from '../commands/executables';
import { gitFailure, unknownRevision } from './refusals';

export interface Repository {
  git(...args: string[]): Promise<string>;
  /** Ends a command line so that it covers these paths, or else the working folder, and never the data folder. */
  within(paths?: string[]): string[];
  /** Where the working folder lies in the repository, or nothing when it is the whole. */
  subfolder: string;
  /** Whether it was cloned without its older commits. */
  isShallow: boolean;
}

const NO_SUCH_REVISION = /bad (revision|object)|unknown revision|Invalid (revision range|symmetric difference)/;

type Setting = [key: string, value: string];

/** A repository's own configuration can name commands. Reading it must run none of them. */
const INERT: Setting[] = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', devNull],
  // Otherwise a few ordinary files could pose as a repository, and point Git at any other on the disk.
  ['safe.bareRepository', 'explicit'],
  ['log.showSignature', 'false'],
  ['log.mailmap', 'false'],
  ['status.submoduleSummary', 'false'],
  ['diff.autoRefreshIndex', 'false'],
  ['diff.noprefix', 'false'],
  ['diff.mnemonicPrefix', 'false'],
  ['core.quotePath', 'false'],
  ['color.ui', 'false'],
  ['color.status', 'false'],
  ['i18n.logOutputEncoding', 'UTF-8'],
];

/** Filters have no common switch, so each one that is configured is emptied. */
function withoutFilters(configuredKeys: string[]): Setting[] {
  return configuredKeys
    .filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key))
    .map((key) => [key, '']);
}

function environment(env: NodeJS.ProcessEnv, settings: Setting[]): NodeJS.ProcessEnv {
  const overrides = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_'))),
    ...Object.fromEntries(overrides),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_OPTIONAL_LOCKS: '0',
    // A partial clone would fetch what it lacks, through a transport that the repository chooses.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
    LC_ALL: 'C',
  };
}

/** A trial's copy of a subfolder, a worktree or a submodule holds no repository, so Git reads that of the original. */
async function borrowedRepository(
  copy: string,
  original: string,
  git: (args: string[]) => Promise<string>,
): Promise<NodeJS.ProcessEnv> {
  if (original === copy || statSync(join(copy, '.git'), { throwIfNoEntry: false })?.isDirectory()) return {};
  const [folder, top = ''] = (await git(['-C', original, 'rev-parse', '--absolute-git-dir', '--show-cdup'])).split(
    '\n',
  );
  return { GIT_DIR: folder, GIT_WORK_TREE: resolve(copy, top) };
}

/** `revisions` are the commits and ranges that the call was given. If Git fails, an unknown one is named as the cause. */
export async function openRepository(
  context: ToolContext,
  signal: AbortSignal,
  revisions: string[] = [],
): Promise<Repository> {
  const { workspace, home, maxBytes } = context;
  const cwd = workspace.locate('.', 'read');
  const program = findProgram('git', context);

  const runWith = (env: NodeJS.ProcessEnv, args: string[], settings: Setting[], maxBuffer?: number): Promise<string> =>
    new Promise((resolve, reject) => {
      const options = {
        cwd,
        env: { ...environment(context.connections.inheritable(), settings), ...env },
        maxBuffer: maxBuffer ?? 2 ** 20,
        signal,
      };
      execFile(program, ['--no-pager', ...args], options, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
          reject(tooLarge("Git's output", options.maxBuffer));
        else reject(gitFailure(cwd, stderr.trim() || error.message));
      });
    });

  const { original = cwd } = context.scope.trial ?? {};
  const borrowed = isWithin(home, original)
    ? {}
    : await borrowedRepository(cwd, original, (args) => runWith({}, args, INERT));
  const run = runWith.bind(null, borrowed);

  const [place, keys] = await Promise.all([
    run(['rev-parse', '--is-inside-work-tree', '--is-shallow-repository', '--show-prefix'], INERT),
    run(['config', '--list', '--name-only', '-z'], INERT),
  ]);
  const [inWorkTree, shallow, prefix = ''] = place.split('\n');
  const isShallow = shallow === 'true';
  if (inWorkTree !== 'true') {
    throw new Failure('outside_workdir', `${cwd} is not in its repository's work tree.`);
  }
  // Bytes that are not UTF-8 cannot be handed back to Git, so such a filter could not be emptied.
  const filters = withoutFilters(keys.split('\0'));
  if (filters.some(([key]) => key.includes('\ufffd'))) {
    throw new Failure('git_failed', `The repository in ${cwd} has a filter whose name is not UTF-8.`);
  }

  async function blameRevision(error: unknown): Promise<never> {
    if (!isFailure(error, 'git_failed') || !NO_SUCH_REVISION.test(error.message)) throw error;
    for (const name of revisions.flatMap((range) => range.split(/\.{2,3}/)).map((end) => end || 'HEAD')) {
      await run(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`], INERT).catch(() => {
        throw unknownRevision(cwd, name, isShallow);
      });
    }
    throw error;
  }

  const hidden = isWithin(cwd, home) ? [`:(exclude,literal)${workspace.show(home)}`] : [];
  const pathspec = (path: string): string => `:(literal)${workspace.show(workspace.locateEntry(path, 'read'))}`;
  return {
    git: (...args) => run(args, [...INERT, ...filters], maxBytes).catch(blameRevision),
    within: (paths = []) => ['--', ...(paths.length > 0 ? paths.map(pathspec) : ['.']), ...hidden],
    subfolder: prefix.replace(/\/$/, ''),
    isShallow,
  };
}
