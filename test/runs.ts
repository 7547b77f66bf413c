import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Host } from '#host/host';
import type { Run, StartRequest } from '#shared/contract/runs';
import { type Files, tempFolder } from './files';

type WithRuns = Pick<Host, 'runs'>;

/** Writes programs side by side, and gives the path of the first. */
export function programPath(files: Files) {
  return join(tempFolder(files), Object.keys(files)[0]?.split('/')[0] ?? '');
}

/** A request to run the first of these programs in a new working folder, where `holding` commands hold. */
export function requestFor(files: Files, more: Partial<StartRequest> = {}): StartRequest {
  return { program: { path: programPath(files) }, input: { task: 'Go' }, workdir: tempFolder({ hold: '' }), ...more };
}

/** Waits until the run that was started or moved has ended or needs someone. */
export const settle = async ({ runs }: WithRuns, moved: Promise<Run>) => runs.settled((await moved).id);

export const runOf = (host: WithRuns, files: Files, more: Partial<StartRequest> = {}) =>
  settle(host, host.runs.start(requestFor(files, more)));

/** The lines that countable effects have left in the working folder. */
export function logOf({ workdir }: Pick<Run, 'workdir'>) {
  const path = join(workdir, 'log.txt');
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
}

export const logged = (run: Pick<Run, 'workdir'>, ...lines: string[]) =>
  expect.poll(() => logOf(run).toSorted()).toEqual(lines.toSorted());

/** Lets `holding` commands end. */
export const release = ({ workdir }: Pick<Run, 'workdir'>) => rmSync(join(workdir, 'hold'));

export const timeline = async ({ runs }: WithRuns, { id }: Pick<Run, 'id'>) =>
  (await runs.steps({ id })).map(({ label, status }) => `${label} ${status}`);

export const failsWith = (promise: Promise<unknown>, code: string) => expect(promise).rejects.toMatchObject({ code });
