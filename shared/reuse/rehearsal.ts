import { Failure, type FailureRecord, toFailureRecord } from '../failure';
import type { RunFiles } from '../files';
import type { Snapshot } from '../formats/format';
import {
  admitInput,
  childFailure,
  dependencyOf,
  type LoadedProgram,
  nestedTooDeep,
  type Programs,
} from '../formats/loaded';
import { EPOCH, SURROUNDINGS } from '../formats/scripted/surroundings';
import type { Json } from '../json';
import { LIMITS } from '../limits';
import type { ChildRequest, ChildResult, EffectRequest, Place, RunContext, Surroundings } from '../run-context';
import type { RunOptions } from '../run-options';
import { tooManyCalls, withinLimits } from '../within-limits';
import { createCues, type Part } from './cues';
import { createMatcher, type Matcher, type PresentCall } from './matcher';
import { type CallKind, inputDigestOf, type Past, type PastCall, SURROUNDINGS_CALL, underOldId } from './past';

/** A call as the program makes it. */
export type MadeCall = Pick<CallKind, 'kind' | 'tool'> & { input: Json };

/** A call for which the past has no result. */
export type MissedCall = MadeCall &
  CallKind & {
    place: Place;
    /** For a place that has no label. */
    label: string;
    /** The same call in the past, which has no result there. */
    match?: PastCall;
    /** It got its result from `improvise`. */
    improvised?: boolean;
  };

export interface Rehearsal {
  past: Past;
  programs: Programs;
  snapshot: Snapshot;
  /** As a run would be given it. The rehearsal rejects with `invalid_input` when the program refuses it. */
  input: Json;
  files?: RunFiles;
  options?: RunOptions;
  signal?: AbortSignal;
  /** In place of the usual digest of a call's arguments. */
  identify?(call: MadeCall): string;
  /** May give the result of a call that the past does not answer, without any effect. */
  improvise?(call: MissedCall, request?: EffectRequest): Promise<Json> | undefined;
  /** Such a result is handed over only once the program can go no further without it. */
  isLate?(call: PastCall): boolean;
  /** For a child that is chosen while running. */
  pinFromCatalog?(reference: string): Promise<Snapshot>;
  /** What a run finds where the past does not say. By default, the same as in any test. */
  surroundings?: Surroundings;
  now?: number;
  /** Runs an action once every promise callback that is due has run. By default a timer does, which is slow. */
  defer?(action: () => void): unknown;
}

export interface RehearsalReport {
  /** Absent when the program could go no further without a result that the past lacks. */
  ending?: { status: 'completed'; output: Json } | { status: 'failed'; error: FailureRecord };
  /** The calls whose results were given again, in that order. Clock readings are not among them. */
  reused: PastCall[];
  /** For each call that was matched, by its `id`: how many of `reused` had been given when the program made it. */
  madeAfter: Map<string, number>;
  /** In the order in which they were made, without those that were withdrawn or only watch over the run. */
  missed: MissedCall[];
  /** As the rehearsal left it. */
  matcher: Matcher;
}

/** One run of the rehearsal. `time` is its parent's clock, and `withdraw` that of its parent's call. */
type Player = {
  program: LoadedProgram;
  runId: string;
  within: string;
  depth: number;
  time: number;
  withdraw?: AbortSignal;
};

/** Drives a program and its children against a past. Nothing is performed, and nothing stored. */
export async function rehearse(rehearsal: Rehearsal): Promise<RehearsalReport> {
  const { programs, files, signal, identify = inputDigestOf, now = EPOCH } = rehearsal;
  const matcher = createMatcher(rehearsal.past);
  const reused: PastCall[] = [];
  const madeAfter = new Map<string, number>();
  const missed = new Set<MissedCall>();
  const over = new AbortController();
  const cues = createCues(rehearsal.defer ?? ((action) => setTimeout(action)));

  /** A call that is new has its turn after all that were matched. */
  function orderOf(match?: PastCall): number {
    const { length } = rehearsal.past;
    return match ? matcher.orderOf(match) + (rehearsal.isLate?.(match) ? length + 1 : 0) : length;
  }

  async function play(player: Player, input: Json): Promise<Json> {
    const { snapshot, driver, definition, description } = player.program;
    const { connections = [] } = description;
    const part = cues.enter();
    try {
      const staged = { ...rehearsal.options, definition, snapshot, connections, files };
      return withinLimits(await driver.drive(contextOf(player, part), staged, input), 'The output');
    } finally {
      part.leave();
    }
  }

  function contextOf(player: Player, part: Part): RunContext {
    let clock = 0;
    let calls = 0;

    const withdrawalOf = ({ withdraw }: Place): AbortSignal =>
      AbortSignal.any([withdraw, player.withdraw].filter((each) => each !== undefined));

    function take(
      made: MadeCall,
      kind?: CallKind,
      how?: Pick<PresentCall, 'forModel' | 'background'>,
    ): CallKind & { match?: PastCall } {
      if (++calls > LIMITS.callsPerRun) cues.abort(tooManyCalls());
      const call = kind ?? { kind: made.kind, tool: made.tool, inputDigest: identify(made) };
      const match = matcher.take({ ...call, ...how, input: made.input, within: player.within });
      if (match) madeAfter.set(match.id, reused.length);
      return { ...call, match };
    }

    /** Hands a result over in its turn. */
    function give<Result>(match: PastCall | undefined, outcome: Promise<Result> | (() => Result)): Promise<Result> {
      return part.call(outcome, orderOf(match), () => {
        clock = Math.max(clock, match?.time ?? 0);
      });
    }

    function resultOf(match: PastCall): Json {
      const { result = { value: null }, kind } = match;
      if (kind !== 'now') reused.push(match);
      if ('error' in result) throw Failure.from(result.error);
      return result.value;
    }

    async function ask<Result>(place: Place, label: string, made: MadeCall, request?: EffectRequest): Promise<Result> {
      const withdraw = withdrawalOf(place);
      if (withdraw.aborted) return give(undefined, Promise.reject(withdrawn()));
      const { match, ...identity } = take(made, undefined, {
        forModel: request?.forModel,
        background: place.background,
      });
      if (match?.result) return give(match, () => resultOf(match) as Result);
      const call: MissedCall = { ...made, ...identity, place, label, match };
      if (!place.background) missed.add(call);
      const improvised = place.background ? undefined : rehearsal.improvise?.(call, request);
      call.improvised = improvised !== undefined;
      if (improvised) return give(match, part.awaiting(improvised) as Promise<Result>);
      const withdrawal = new Promise<never>((_, reject) =>
        withdraw.addEventListener('abort', () => {
          missed.delete(call);
          reject(withdrawn());
        }),
      );
      return give(match, withdrawal);
    }

    function read<Reading>(kind: CallKind | undefined, otherwise: Reading): Promise<Reading> {
      const { match } = take({ kind: 'now', input: null }, kind);
      if (!match?.result) clock ||= Math.max(player.time, now);
      return give(match, () => (match?.result ? (resultOf(match) as Reading) : otherwise));
    }

    async function playChild(place: Place, request: ChildRequest, match?: PastCall): Promise<ChildResult> {
      const { program: reference, input, fromCatalog } = request;
      if (player.depth >= LIMITS.childDepth) throw nestedTooDeep(reference);
      const picked = fromCatalog && rehearsal.pinFromCatalog?.(reference);
      const pinning = picked || Promise.resolve(dependencyOf(player.program.snapshot, reference));
      const program = await part.awaiting(pinning.then(programs.load));
      const admitted = admitInput(program, input);
      const runId = `${player.runId}/${place.key}`;
      const withdraw = withdrawalOf(place);
      const child = { program, runId, within: match?.id ?? runId, depth: player.depth + 1, time: clock, withdraw };
      const { name, digest } = program.snapshot;
      try {
        return underOldId({ runId, digest, output: await play(child, admitted) }, match);
      } catch (error) {
        throw withdraw.aborted ? withdrawn() : Failure.from(childFailure(name, runId, toFailureRecord(error)));
      }
    }

    return {
      runId: player.runId,
      dropped: over.signal,
      cancelled: new AbortController().signal,
      clock: () => clock,
      work: part.work,
      effect(place, request) {
        const { tool, args: input } = request;
        return ask(place, tool, { kind: 'effect', tool, input }, request);
      },
      ask: (place, { timeoutMs: _, ...input }) =>
        ask(place, input.kind === 'approval' ? 'Approval' : 'Question', { kind: 'ask', input }),
      signal: (place, { timeoutMs: _, ...input }) => ask(place, `Signal ${input.type}`, { kind: 'signal', input }),
      sleep: (place, durationMs) => ask(place, 'Wait', { kind: 'sleep', input: { durationMs } }),
      now: () => read(undefined, clock || now),
      surroundings: () => read(SURROUNDINGS_CALL, rehearsal.surroundings ?? SURROUNDINGS),
      note: (_place, value) => give(take({ kind: 'note', input: value }).match, () => value),
      step(_place, name, body) {
        const { match } = take({ kind: 'step', input: { name } });
        const ran = body();
        const handOver = (): Promise<Json> => give(match, ran);
        return ran.then(handOver, handOver);
      },
      child(place, request) {
        const { timeoutMs: _, byDefaultTool: __, ...input } = request;
        const { match } = take({ kind: 'child', input });
        return give(match, playChild(place, request, match));
      },
    };
  }

  const stop = (): void => cues.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', stop);
  try {
    const program = await programs.load(rehearsal.snapshot);
    const root = { program, runId: 'test', within: '', depth: 1, time: 0 };
    const played = play(root, admitInput(program, rehearsal.input)).then(
      (output) => ({ status: 'completed', output }) as const,
      (error) => ({ status: 'failed', error: toFailureRecord(error) }) as const,
    );
    const ending = await Promise.race([played, cues.stuck]);
    return { ending, reused, madeAfter, missed: [...missed], matcher };
  } finally {
    signal?.removeEventListener('abort', stop);
    cues.stop();
    over.abort();
  }
}

const withdrawn = (): Failure => new Failure('withdrawn', 'The call was withdrawn.');
