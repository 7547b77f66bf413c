import { dirname } from 'node:path';
import type { Host } from '#host/host';
import type { ContinueRequest } from '#shared/contract/continuing';
import type { Run } from '#shared/contract/runs';
import { type Files, writeFiles } from './files';
import { settle } from './runs';

type Continuer = Pick<Host, 'runs' | 'continuing'>;

export const GRANTS: Pick<ContinueRequest, 'allow'> = { allow: ['write', 'command', 'network'] };

/** Saves these files over the program that the run was started from. */
export async function fix({ continuing }: Continuer, { id }: Pick<Run, 'id'>, files: Files) {
  const { program } = await continuing.source({ id });
  if (!('path' in program)) throw new Error('The run was not started by a path.');
  writeFiles(dirname(program.path), files);
}

/** Continues a run, with `files` as its code if they are given, until it ends or needs someone. */
export async function continued(
  host: Continuer,
  run: Pick<Run, 'id'>,
  files?: Files,
  more: Partial<ContinueRequest> = {},
) {
  if (files) await fix(host, run, files);
  return settle(host, host.continuing.start({ id: run.id, ...GRANTS, ...more }));
}

export const holdsOf = ({ waits }: Run) =>
  waits.map((wait) => (wait.kind === 'consent' ? wait.held?.reason : wait.kind));
