import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Check } from '#shared/contract/system';
import { findExecutable, searchPath } from '../base/executables';

const REMEDIES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Run: xcode-select --install',
  win32: 'Run: winget install Git.Git',
};

export async function checkGit(env: NodeJS.ProcessEnv): Promise<Check> {
  const check = { id: 'git', label: 'Git' };
  const git = findExecutable('git', env);
  // Until its developer tools are installed, macOS has a `git` that only fails.
  const answer = git && (await promisify(execFile)(git, ['--version'], { env }).catch(() => undefined));
  if (answer) return { ...check, ok: true, detail: answer.stdout.trim() };
  const remedy = REMEDIES[process.platform] ?? 'Install it with your package manager: sudo apt-get install git';
  return { ...check, ok: false, detail: `git was not found on PATH (${searchPath(env)}).`, remedy };
}
