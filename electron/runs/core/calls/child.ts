import { Failure } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import type { ChildRequest } from '#shared/run-context';
import { fillProfiles } from '../../profiles';
import { admitInput } from '../../programs';
import type { NewRun, RunRow } from '../../store/runs';
import { closureOf } from '../../store/snapshots';
import type { Outcome } from '../../store/steps';
import { type ActiveRun, type OpenCall, stopFailure, timeoutFailure } from './call';

/** Stays until the child has ended, even when told to stop, so that the child's compensation comes before its parent's. */
export async function callChild(run: ActiveRun, call: OpenCall, request: ChildRequest): Promise<Outcome> {
  const { ledger } = run;
  const id = call.previous?.child_run_id ?? (await startChild(run, call, request));
  const until = ledger.run(id).created_at + (request.timeoutMs ?? Infinity);
  for (let first = true; ; first = false) {
    if (call.stopped === 'dropped') throw stopFailure('dropped');
    const child = ledger.run(id);
    if (child.finished_at !== null) return outcomeOf(run, call, request, child, child.finished_at >= until);

    const overdue = Date.now() >= until;
    const stuck = !first && child.status === 'interrupted' && ledger.values(id).error;
    if (stuck) throw new Failure('stalled', `"${child.program}" cannot go on: ${stuck.message}`);
    if ((call.stopped || overdue) && !child.cancelling) run.advance(() => ledger.requestCancel(id));
    else if (child.status === 'queued' || child.status === 'interrupted') run.advance(() => [id]);
    await call.park(overdue ? Infinity : until, !['waiting', 'uncertain'].includes(ledger.run(id).status));
  }
}

async function startChild(run: ActiveRun, call: OpenCall, request: ChildRequest): Promise<string> {
  const child = await describeChild(run, request);
  call.throwIfStopped();
  return run.writer.atomically(() => {
    const childRunId = run.ledger.insertRun(child);
    call.record({ status: 'running', childRunId });
    return childRunId;
  });
}

async function describeChild(
  run: ActiveRun,
  { program: reference, input, fromCatalog }: ChildRequest,
): Promise<NewRun> {
  const { programs, terms, lineage } = run;
  if (lineage.length >= LIMITS.childDepth) {
    throw new Failure('too_deep', `Calling "${reference}" would pass the limit of ${LIMITS.childDepth} nested runs.`);
  }
  const caller = closureOf(run.program.snapshot).find(({ dependencies }) => dependencies.has(reference));
  const picked = fromCatalog ? await run.pinFromCatalog(reference) : undefined;
  const snapshot = picked?.snapshot ?? caller?.dependencies.get(reference);
  if (!snapshot) {
    throw new Failure('unknown_program', `"${reference}" is not among the dependencies of "${run.row.program}".`);
  }
  const program = await programs.load(snapshot);
  const abilities = await programs.abilitiesOf(snapshot);
  const { childProfiles = {} } = terms;
  const inherited = {
    profile: terms.profile ?? new Map(Object.entries(childProfiles)).get(snapshot.name) ?? null,
    childProfiles,
  };
  return {
    snapshot,
    graph: program.description.graph,
    input: run.tools.redact(admitInput(program, input)),
    terms: {
      ...terms,
      ceiling: terms.ceiling.filter((ability) => abilities.includes(ability)),
      ...(picked ? fillProfiles(inherited, picked.profiles) : inherited),
      // A standing grant belongs to the code that was pinned, and this code was not part of it.
      standing: fromCatalog ? undefined : terms.standing,
    },
    ancestors: lineage,
  };
}

function outcomeOf(run: ActiveRun, call: OpenCall, request: ChildRequest, child: RunRow, overdue: boolean): Outcome {
  const { id: runId, program, digest, revision = null } = child;
  const { output = null, error } = run.ledger.values(runId);
  const binding = { handler: `program:${program}`, digest, revision };
  if (child.status === 'completed') return { value: { runId, digest, output }, binding };
  if (call.stopped === 'cancelled') throw stopFailure(call.stopped);
  if (child.status === 'failed' && error) {
    const data = { runId, code: error.code };
    return { error: { ...error, code: 'child_failed', message: `${program}: ${error.message}`, data }, binding };
  }
  call.throwIfStopped();
  if (overdue) throw timeoutFailure(`"${program}" did not finish`, request.timeoutMs);
  throw new Failure('child_cancelled', `The run of "${program}" was cancelled.`, { data: { runId } });
}
