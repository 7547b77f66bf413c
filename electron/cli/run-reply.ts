import type { Run, RunStatus } from '#shared/contract/runs';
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
export const runReply = (run: Run): Reply & { json: object } => ({ ...reportRun(run), exit: EXITS[run.status] });
