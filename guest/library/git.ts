import { checkOptions } from './arguments';
import { useTool } from './use-tool';

export interface Commit {
  hash: string;
  author: string;
  /** In ISO 8601, with the author's own offset from UTC. */
  date: string;
  subject: string;
  body: string;
  parents: string[];
}

/**
 * Lists the commits of the working folder's repository, newest first.
 *
 * @example
 * const commits = await gitLog({ range: 'v1.0..HEAD' });
 */
export async function gitLog(options?: {
  /** Such as `v1.0..HEAD`. Give this, or `fromRef` and `toRef`. */
  range?: string;
  /** Leaves out this commit and its ancestors. */
  fromRef?: string;
  /** `HEAD` by default. */
  toRef?: string;
  limit?: number;
}): Promise<Commit[]> {
  const kinds = { range: 'text', fromRef: 'text', toRef: 'text', limit: 'count' } as const;
  const { fromRef, toRef, ...settings } = checkOptions('gitLog', options, kinds);
  return useTool('gitLog', [{}, options], { ...settings, from_ref: fromRef, to_ref: toRef });
}

/** Shows the branch and the changed files, as `git status --short --branch` does. */
export async function gitStatus(): Promise<string> {
  return useTool('gitStatus', [{}], {});
}

/** Shows a diff. By default it has every uncommitted change to tracked files. */
export async function gitDiff(options?: {
  /** A commit, or a range such as `main...HEAD`. */
  base?: string;
  /** By default, the files as they are now. */
  head?: string;
  paths?: readonly string[];
}): Promise<string> {
  const settings = checkOptions('gitDiff', options, { base: 'text', head: 'text', paths: 'texts' });
  return useTool('gitDiff', [{}, options], settings);
}

/** Shows a commit's message and diff. */
export async function gitShow(
  rev = 'HEAD',
  options?: {
    /** Shows only the changes to this path. */
    path?: string;
  },
): Promise<string> {
  return useTool('gitShow', [{ rev }, options], { rev, ...checkOptions('gitShow', options, { path: 'text' }) });
}

/** Tells how much of the repository the other Git functions see. */
export async function gitScope(): Promise<{
  /** Where the working folder lies in the repository. Empty when it is the whole. */
  subfolder: string;
  /** Whether the clone lacks its older commits. */
  shallow: boolean;
}> {
  return useTool('gitScope', [{}], {});
}
