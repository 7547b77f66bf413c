import { access, realpath, stat } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { Failure } from '#shared/failure';
import type { Database } from '../../store/database';
import { readRun } from '../store/runs';
import { withCommandFiles } from './command-files';
import { showRun } from './reading';

/** Not web pages or SVG, whose scripts would have the network that the run may have lacked. */
const DOCUMENT = /^\.(txt|md|log|csv|tsv|json|ya?ml|toml|diff|patch|pdf|png|jpe?g|gif|webp|docx|xlsx|pptx)$/i;

/** The path of a file that the run produced. No other file can be opened this way. */
export async function artifactPath(db: Database, id: string, path: string): Promise<string> {
  const { artifacts, workdir } = withCommandFiles(db, showRun(db, id));
  if (!artifacts.some((artifact) => artifact.path === path)) {
    throw new Failure('unknown_artifact', `Run ${id} did not produce ${path}.`);
  }
  const absolute = resolve(workdir, path);
  await access(absolute).catch(() => {
    const message = readRun(db, id).remote
      ? `${path} is on the workers, in a folder that this computer does not share.`
      : `${absolute} has been moved or deleted since the run.`;
    throw new Failure('missing_artifact', message);
  });
  return absolute;
}

/** Whether it is safe to hand to the system, which opens a script or an app by running it, outside any sandbox. */
export async function isDocument(path: string): Promise<boolean> {
  const real = await realpath(path);
  return [path, real].every((name) => DOCUMENT.test(extname(name))) && (await stat(real)).isFile();
}
