import { Failure } from '#shared/failure';

/** Git's words for the mistakes that people make, in the C locale, and what to say in their place. */
const MISTAKES: [RegExp, (folder: string) => string][] = [
  [
    /^fatal: not a git repository/,
    (folder) => `${folder} is not a git repository. Choose a folder inside one as the working folder.`,
  ],
  [
    /: no merge base$/,
    (folder) => `The two ends of the range share no commit in ${folder}. If it is a shallow clone, ${DEEPEN}`,
  ],
];

const DEEPEN = '"git fetch --unshallow --tags" gets the rest of its history.';

export function gitFailure(folder: string, complaint: string): Failure {
  const explain = MISTAKES.find(([pattern]) => pattern.test(complaint))?.[1];
  return new Failure('git_failed', explain?.(folder) ?? `Git failed in ${folder}: ${complaint}`);
}

export function unknownRevision(folder: string, name: string, isShallow: boolean): Failure {
  if (name === 'HEAD') return new Failure('git_failed', `The current branch of ${folder} has no commits yet.`);
  const hint = isShallow ? ` It is a shallow clone, and ${DEEPEN}` : '';
  return new Failure('git_failed', `There is no tag, branch or commit "${name}" in ${folder}.${hint}`);
}
