import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Host } from '#host/host';
import { tempFolder } from './files';
import { colossus } from './programs';
import { runOf } from './runs';
import { step } from './workflows';

/** All that an undo promises to put back, by path. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(join(folder, prefix)).flatMap((name) => {
    const path = join(folder, prefix, name);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(path)}`]];
    if (stats.isFile()) return [[prefix + name, `${mode} ${readFileSync(path, 'latin1')}`]];
    if (!stats.isDirectory()) return [[prefix + name, 'special']];
    return [[prefix + name, `${mode}/`], ...Object.entries(treeOf(folder, `${prefix}${name}/`))];
  });
  return Object.fromEntries(entries);
}

/** What a person does in the folder. */
export const byHand = (cwd: string, command: string) =>
  void execFileSync('bash', ['-c', command], { cwd, stdio: 'pipe' });

export function folderAfter(command: string) {
  const folder = tempFolder();
  byHand(folder, command);
  return folder;
}

export const bashSteps = (...commands: string[]) =>
  commands.map((command, index) => step.tool(`step${index}`, 'bash', { command }));

/** A run of these commands in a folder that `setUp` made, with the folder's tree before and after it. */
export async function changed(host: Pick<Host, 'runs'>, setUp: string, ...commands: string[]) {
  const workdir = folderAfter(setUp);
  const before = treeOf(workdir);
  const run = await runOf(host, colossus('edit', bashSteps(...commands)), { workdir, input: {}, allow: ['command'] });
  expect(run).toMatchObject({ status: 'completed' });
  return { id: run.id, workdir, before, after: treeOf(workdir) };
}
