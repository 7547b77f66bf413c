// What a cell's trial is given of earlier runs. Files and commands are never among it: they work in its copy of the folder.
import { createMatcher } from '#shared/reuse/matcher';
import type { Past, PastCall } from '#shared/reuse/past';
import { toolDeclaration } from '#shared/tools/declarations';
import { pastOf } from '../runs/continuing/stored-past';
import type { Database } from '../store/database';

const isOutside = ({ kind, tool = '' }: PastCall): boolean =>
  kind === 'effect' ? toolDeclaration(tool)?.ability === 'network' : kind !== 'note';

const isPaidReply = ({ tool, result }: PastCall): boolean =>
  tool === 'model_request' && result !== undefined && 'value' in result;

/** What a run got from the network and from people, with its clock and its seed. Its model is asked afresh. */
export const outsideOf = (db: Database, runId: string): Past => pastOf(db, runId).filter(isOutside);

/** For a trial that replaces another: the replies that that one paid for, and what it had of the case's past or had yet to use. */
export function withPaidRequests(db: Database, trialId: string, ofCase: Past = []): Past {
  const had = pastOf(db, trialId).filter(
    (call) => isPaidReply(call) || (isOutside(call) && (call.kind === 'child' || call.result)),
  );
  const matcher = createMatcher(ofCase);
  for (const call of had) matcher.take(call);
  return [...had, ...matcher.left()];
}
