import { z } from 'zod';
import { Failure, isFailure } from '#shared/failure';
import type { JsonObject } from '#shared/json';
import { defineTool, pathArgument, positive, systemText } from '../builtin';
import { leftOut, withWarning } from '../warning';
import { openRepository } from './repository';

/** A leading dash would make it an option, and a colon would name a file anywhere in the repository. */
const revision = systemText
  .min(1)
  .refine((text) => !text.startsWith('-') && !text.includes(':'), 'Must name a commit, with no leading "-" and no ":"');

/** A submodule has a configuration of its own, so Git is kept from looking inside one. */
const NO_SUBMODULES = '--ignore-submodules=dirty';
const PLAIN_DIFF = ['--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--relative', NO_SUBMODULES];

const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'];
const SHALLOW = 'This clone is shallow, so the history may go back further than this.';

export const gitStatus = defineTool('Show the Git branch and the changed files, in short form.', {}, (_, context) => ({
  async run(signal) {
    const { git, within } = await openRepository(context, signal);
    return { value: await git('status', '--short', '--branch', NO_SUBMODULES, ...within()) };
  },
}));

export const gitScope = defineTool(
  'Tell how much of the repository the Git tools see, as {subfolder, shallow}. A shallow clone lacks older commits.',
  {},
  (_, context) => ({
    async run(signal) {
      const { subfolder, isShallow } = await openRepository(context, signal);
      return { value: { subfolder, shallow: isShallow } };
    },
  }),
);

export const gitDiff = defineTool(
  'Show a Git diff. By default it has every uncommitted change to tracked files.',
  {
    base: revision.default('HEAD').describe('A commit, or a range such as main...HEAD.'),
    head: revision.optional().describe('By default, the files as they are now.'),
    paths: z.array(pathArgument).optional(),
  },
  ({ base, head, paths }, context) => ({
    async run(signal) {
      const revisions = head ? [base, head] : [base];
      const { git, within } = await openRepository(context, signal, revisions);
      const diff = await git('diff', ...PLAIN_DIFF, ...revisions, ...within(paths));
      if (head || base.includes('..')) return { value: diff };
      const untracked = await git(...UNTRACKED, ...within(paths)).catch((error) => {
        if (isFailure(error, 'too_large')) return 'more files than can be listed';
        throw error;
      });
      return withWarning(diff, leftOut('Not in this diff, being untracked', untracked.split('\0').filter(Boolean)));
    },
  }),
);

export const gitShow = defineTool(
  "Show a Git commit's message and diff.",
  { rev: revision.default('HEAD'), path: pathArgument.optional().describe('Show only the changes to this path.') },
  ({ rev, path }, context) => ({
    async run(signal) {
      const { git, within } = await openRepository(context, signal, [rev]);
      const commit = `${rev}^{commit}`;
      const header = await git('show', '--no-patch', '--format=medium', ...PLAIN_DIFF, commit, '--');
      const diff = await git('show', '--format=', ...PLAIN_DIFF, commit, ...within(path ? [path] : []));
      return { value: diff ? `${header}\n${diff}` : header };
    },
  }),
);

const LOG_FIELDS = ['%H', '%an', '%aI', '%s', '%b', '%P'];

function parseLog(output: string): JsonObject[] {
  const fields = output.split('\0');
  return Array.from({ length: Math.floor(fields.length / LOG_FIELDS.length) }, (_, index) => {
    const start = index * LOG_FIELDS.length;
    const [hash = '', author = '', date = '', subject = '', body = '', parents = ''] = fields.slice(
      start,
      start + LOG_FIELDS.length,
    );
    return { hash, author, date, subject, body: body.trimEnd(), parents: parents.split(' ').filter(Boolean) };
  });
}

export const gitLog = defineTool(
  'List Git commits, newest first, as {hash, author, date, subject, body, parents}.',
  {
    range: revision.optional().describe('Such as v1.0..HEAD. Give this, or from_ref and to_ref.'),
    from_ref: revision.optional().describe('Leave out this commit and its ancestors.'),
    to_ref: revision.optional().describe('HEAD by default.'),
    limit: positive.optional(),
  },
  ({ range, from_ref, to_ref, limit }, context) => {
    if (range && (from_ref || to_ref)) throw new Failure('invalid_arguments', 'Give range, or from_ref and to_ref.');
    const commits = range ?? (from_ref ? `${from_ref}..${to_ref ?? 'HEAD'}` : (to_ref ?? 'HEAD'));
    return {
      async run(signal) {
        const { git, within, subfolder, isShallow } = await openRepository(context, signal, [commits]);
        const options = ['-z', `--format=${LOG_FIELDS.join('%x00')}`, ...(limit ? [`--max-count=${limit}`] : [])];
        // Naming a path would drop merges and empty commits.
        const log = parseLog(await git('log', ...options, commits, ...(subfolder ? within() : ['--'])));
        // A shallow clone shows its oldest commits with no parents.
        const isCutShort = isShallow && log.some(({ parents }) => Array.isArray(parents) && parents.length === 0);
        return withWarning(log, isCutShort ? SHALLOW : undefined);
      },
    };
  },
);
