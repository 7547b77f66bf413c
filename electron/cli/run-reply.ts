import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Run, RunStatus } from '#shared/contract/runs';
import { fileKey } from '#shared/files';
import { formatBytes } from '#shared/format-bytes';
import { revealed } from '#shared/text';
import type { RunOnDisk } from '../runs';
import { BUILT_IN } from '../runs/built-in';
import { reportRun } from '../runs/views/report';
import { EXIT, type Reply, type Session } from './session';

const EXITS: Record<RunStatus, number> = {
  completed: EXIT.success,
  queued: EXIT.success,
  running: EXIT.success,
  waiting: EXIT.waiting,
  uncertain: EXIT.waiting,
  interrupted: EXIT.failure,
  failed: EXIT.failure,
  cancelled: EXIT.failure,
};

/** How every command that moves a run answers. */
export async function runReply(session: Session, shown: Run): Promise<Reply & { json: object }> {
  const run = await (await session.host()).runs.onDisk(shown);
  return {
    ...reportRun(run),
    aside: warningLines(run) + fileLines(run) + offerToContinue(run),
    exit: EXITS[run.status],
  };
}

/** Only for a person. A built-in program has no code to fix. */
function offerToContinue({ id, status, format, trial, parentId, continuedBy = [], stoppedAtLimit }: Run): string {
  const isOpen = format !== BUILT_IN && !trial && !parentId && !stoppedAtLimit && continuedBy.length === 0;
  if (status !== 'failed' || !isOpen || !process.stderr.isTTY) return '';
  return `Once the cause is fixed, go on without repeating what is done: repertoire runs continue ${id}\n`;
}

const warningLines = ({ warnings = [] }: Run): string =>
  warnings.map((text) => `Warning: ${revealed(text)}\n`).join('');

function fileLines({ id, artifacts, deleted = [], changedMore, files, copies }: RunOnDisk): string {
  const paths = artifacts.map(({ path }) => path);
  const stored = files.flatMap((file) => {
    const copy = copies.get(fileKey(file));
    // A file that was sent from the folder is named once, as long as it is still there.
    const isListed = paths.some((path) => basename(path) === file.name && sizeAt(path) === file.size);
    return copy && !isListed ? [`${copy.path} (${formatBytes(copy.size)})`] : [];
  });
  const lines = [
    ...[...paths, ...stored].map((line) => `File: ${line}`),
    ...deleted.map((path) => `Deleted: ${path}`),
    ...(changedMore ? [`Its commands changed more: repertoire runs diff ${id}`] : []),
  ];
  return lines.map((line) => `${revealed(line)}\n`).join('');
}

function sizeAt(path: string): number | undefined {
  try {
    return statSync(path).size;
  } catch {
    return undefined;
  }
}
