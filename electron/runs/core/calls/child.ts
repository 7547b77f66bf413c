import { notGivenByDefault } from '#shared/agents/http-tools';
import { Failure } from '#shared/failure';
import { admitInput, childFailure, dependencyOf, needsOf, nestedTooDeep } from '#shared/formats/loaded';
import { LIMITS } from '#shared/limits';
import type { ChildRequest } from '#shared/run-context';
import { fillProfiles } from '../profiles';
import { lineageOf, type NewRun, type Outcome, type RunRecord } from '../records';
import { stopsTrial } from '../trial';
import { type ActiveRun, type OpenCall, stopFailure, timeAfter, timeoutFailure } from './call';

/** Stays until the child has ended, even when told to stop, so that the child's compensation comes before its parent's. */
export async function callChild(run: ActiveRun, call: OpenCall, request: ChildRequest): Promise<Outcome> {
  const { runs } = run;
  const { timeoutMs } = request;
  const id = call.previous?.childRunId ?? (await startChild(run, call, request));
  for (let first = true; ; first = false) {
    if (call.stopped === 'dropped') throw stopFailure('dropped');
    const child = runs.run(id);
    const until = child.startedAt && timeoutMs !== undefined ? timeAfter(child.startedAt, timeoutMs) : Infinity;
    if (child.finishedAt !== undefined) return outcomeOf(run, call, request, child, child.finishedAt >= until);

    const overdue = Date.now() >= until;
    const stuck = !first && child.status === 'interrupted' && runs.values(id).error;
    if (stuck) throw new Failure('stalled', `"${child.program}" cannot go on: ${stuck.message}`);
    if ((call.stopped || overdue) && !child.cancelling) run.advance(() => runs.requestCancel(id));
    else if (child.status === 'queued' || child.status === 'interrupted') run.takeUp(id);
    await call.park(overdue ? Infinity : until, !['waiting', 'uncertain'].includes(runs.run(id).status));
  }
}

async function startChild(run: ActiveRun, call: OpenCall, request: ChildRequest): Promise<string> {
  const child = await describeChild(run, request);
  if (run.reuse) child.terms.past = { within: run.reuse.partFor(call) };
  call.throwIfStopped();
  return run.steps.atomically(() => {
    const childRunId = run.runs.insertRun(child);
    call.record({ status: 'running', childRunId });
    return childRunId;
  });
}

async function describeChild(
  run: ActiveRun,
  { program: reference, input, fromCatalog, byDefaultTool }: ChildRequest,
): Promise<NewRun> {
  const { programs, terms } = run;
  const lineage = lineageOf(run.record);
  if (lineage.length >= LIMITS.childDepth) throw nestedTooDeep(reference);
  const picked = fromCatalog ? await run.pinFromCatalog(reference) : undefined;
  const snapshot = picked?.snapshot ?? dependencyOf(run.program.snapshot, reference);
  const program = await programs.load(snapshot);
  const { abilities, connections: named = [] } = await needsOf(programs, snapshot);
  const connections = terms.connections?.filter((name) => named.includes(name));
  if (byDefaultTool && connections?.[0]) throw notGivenByDefault(connections[0]);
  const { childProfiles = {} } = terms;
  const inherited = {
    profile: terms.profile ?? new Map(Object.entries(childProfiles)).get(snapshot.name) ?? null,
    childProfiles,
  };
  return {
    snapshot,
    graph: program.description.graph,
    input: run.redact(admitInput(program, input)),
    terms: {
      ...terms,
      ceiling: terms.ceiling.filter((ability) => abilities.includes(ability)),
      connections,
      ...(picked ? fillProfiles(inherited, picked.profiles) : inherited),
      // A standing grant belongs to the code that was pinned, and this code was not part of it.
      standing: fromCatalog ? undefined : terms.standing,
    },
    ancestors: lineage,
  };
}

function outcomeOf(run: ActiveRun, call: OpenCall, request: ChildRequest, child: RunRecord, overdue: boolean): Outcome {
  const { id: runId, program, digest, revision = null } = child;
  const { output = null, error } = run.runs.values(runId);
  const binding = { handler: `program:${program}`, digest, revision };
  if (child.status === 'completed') return { value: { runId, digest, output }, binding };
  if (call.stopped === 'cancelled') throw stopFailure(call.stopped);
  if (stopsTrial(run.terms, { error })) return { error, binding };
  if (child.status === 'failed' && error) return { error: childFailure(program, runId, error), binding };
  call.throwIfStopped();
  if (overdue) throw timeoutFailure(`"${program}" did not finish`, request.timeoutMs);
  throw new Failure('child_cancelled', `The run of "${program}" was cancelled.`, { data: { runId } });
}
