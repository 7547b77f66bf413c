import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Check } from '#shared/contract/system';

const REMEDIES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Run: xcode-select --install',
  win32: 'Run: winget install Git.Git',
};

export async function checkGit(env: NodeJS.ProcessEnv): Promise<Check> {
  const check = { id: 'git', label: 'Git' };
  try {
    const { stdout } = await promisify(execFile)('git', ['--version'], { env });
    return { ...check, ok: true, detail: stdout.trim() };
  } catch {
    const remedy = REMEDIES[process.platform] ?? 'Install it with your package manager: sudo apt-get install git';
    return { ...check, ok: false, detail: `git was not found on PATH (${env.PATH}).`, remedy };
  }
}
