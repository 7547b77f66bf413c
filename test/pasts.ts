import type { Host } from '#host/host';
import { pastOf } from '#host/runs/continuing/stored-past';
import { openDatabase } from '#host/store/database';
import type { Run, StartRequest } from '#shared/contract/runs';
import type { PastCall } from '#shared/reuse/past';
import type { Files } from './files';
import { programPath } from './runs';
import { databaseIn } from './storage';

/** Starts a program in an earlier run's folder, with all that succeeded in that run as its past. */
export async function startAfter(
  { runs, home }: Pick<Host, 'runs'> & { home: string },
  { id, input, workdir }: Run,
  files: Files,
  more: Partial<StartRequest> = { allow: ['write', 'command'] },
  alter: (call: PastCall) => void = () => {},
) {
  const db = openDatabase(databaseIn(home));
  try {
    const past = pastOf(db, id);
    for (const call of past) {
      if (call.result && 'error' in call.result) Object.assign(call, { result: undefined, refusal: 'failed' });
      alter(call);
    }
    const request = { program: { path: programPath(files) }, input, workdir, ...more };
    return await runs.startWith(request, { past, continues: id });
  } finally {
    db.close();
  }
}
