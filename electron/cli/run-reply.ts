import type { Run, RunStatus } from '#shared/contract/runs';
import { revealed } from '#shared/text';
import { reportRun } from '../runs/views/report';
import { EXIT, type Reply } from './session';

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
export function runReply(run: Run): Reply & { json: object } {
  return { ...reportRun(run), aside: warningLines(run) + fileLines(run), exit: EXITS[run.status] };
}

const warningLines = ({ warnings = [] }: Run): string =>
  warnings.map((text) => `Warning: ${revealed(text)}\n`).join('');

const fileLines = ({ artifacts }: Run): string => artifacts.map(({ path }) => `File: ${revealed(path)}\n`).join('');
