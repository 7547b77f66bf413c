import { digestOf } from '../digest';
import { isJsonObject, type Json } from '../json';
import { type CallKind, type Past, type PastCall, refused, SURROUNDINGS_CALL } from './past';
import { readBy } from './touches';

/** A call that the present run makes. */
export type PresentCall = CallKind & {
  /** Empty in the root. In a child, the `id` that its child call matched, or any other text when it matched none. */
  within: string;
  input: Json;
  label?: string;
  forModel?: boolean;
  /** As its place says. */
  background?: boolean;
};

/** All that a matcher remembers, for a run and its children. Whoever keeps it can make the same matcher again. */
export interface Marks {
  has(mark: string): boolean;
  add(mark: string): unknown;
}

/**
 * Why a new effect waits for a person. `old` is an effect that it `repeats`, one that `failed` after it was sent, one
 * that is still `unmatched`, or an `approval` that was given to other code.
 */
export type Hold = { reason: 'repeats' | 'failed' | 'unmatched' | 'approval'; old: PastCall };

export interface Matcher {
  /** Takes the next occurrence of the same call. Ask once for each call, of every kind. One with no `result` is performed. */
  take(call: PresentCall): PastCall | undefined;
  /** What `take` gave this call before. */
  retake(call: PresentCall, id: string): PastCall | undefined;
  /** Results that are ready together are handed over in this order, the lowest first. */
  orderOf(call: PastCall): number;
  /** For a call that is unsafe to repeat and got no result from `take`. */
  holdFor(call: CallKind & { label?: string }): Hold | undefined;
  /** A person has allowed this held effect. Neither the one that it repeats nor the approvals so far hold back another. */
  confirm(call: CallKind): void;
  /** These subjects may change from now on, so the reads that depend on them are no longer reused. */
  touch(subjects: string[]): void;
  /**
   * What the clock shows after a call, unless it shows a later time already; nothing means the real time. New work
   * leaves it in the past while there is more to reuse, since later arguments may hold the time. Ask once for each call.
   */
  timeAfter(call: PresentCall, match: PastCall | undefined, clock: number): number | undefined;
  /** Those that have not been taken, in their order. */
  left(): PastCall[];
}

/** The clock stands still for this many new calls in a row. A loop that watches it must end some time. */
const STILL_CALLS = 100;

export const identityOf = ({ kind, tool = '', inputDigest }: CallKind): string => `${kind} ${tool} ${inputDigest}`;

export const isSameCall = (a: CallKind, b: CallKind): boolean => identityOf(a) === identityOf(b);

/** Such a call is matched only for its time, and for the calls within it. */
export const runsAgain = ({ kind }: Pick<CallKind, 'kind'>): boolean =>
  kind === 'step' || kind === 'child' || kind === 'note';

const isApproval = (call: PastCall): boolean =>
  call.kind === 'ask' && call.result !== undefined && isJsonObject(call.input) && call.input.kind === 'approval';

/** A tool's view for a model is not the value that a program gets from the same call. */
function isModelView({ result }: PastCall): boolean {
  const value = result && 'value' in result ? result.value : undefined;
  return isJsonObject(value) && 'modelView' in value;
}

/** A call that succeeded at the second try is done, and must not be made again in place of the first. */
export const isVainTry = (call: PastCall): boolean =>
  !call.result && !runsAgain(call) && (call.isEffect || call.refusal === 'failed' || call.refusal === 'error_status');

/** A fix to a child may well be a new version of it, which must still get the old seed and clock. */
function anyVersionOf({ input }: { input: Json }): string {
  const request = isJsonObject(input) ? input : {};
  return digestOf({ ...request, program: String(request.program).replace(/@[^@]*$/, '') });
}

const confirmationOf = ({ id }: PastCall): string => `confirmed ${id}`;

const touchOf = (subject: string): string => `touched ${subject}`;

type FindFirst = (key: string, fits?: (call: PastCall) => boolean) => PastCall | undefined;

/** Finds the first open call under a key. A call that has closed never opens again, so each is passed over only once. */
function queues(calls: PastCall[], keyOf: (call: PastCall) => string, isOpen: (call: PastCall) => boolean): FindFirst {
  /** The first one last. */
  const byKey = new Map<string, PastCall[]>();
  for (const call of calls.toReversed()) {
    const queue = byKey.get(keyOf(call));
    if (queue) queue.push(call);
    else byKey.set(keyOf(call), [call]);
  }
  return (key, fits = () => true) => {
    const queue = byKey.get(key) ?? [];
    queue.length = queue.findLastIndex(isOpen) + 1;
    return queue.findLast((call) => isOpen(call) && fits(call));
  };
}

export function createMatcher(past: Past, marks: Marks = new Set()): Matcher {
  const order = new Map(past.map(({ id }, index) => [id, index]));
  const isLeft = ({ id }: PastCall): boolean => !marks.has(id);
  const isConfirmed = (call: PastCall): boolean => marks.has(confirmationOf(call));

  const placeOf = (call: CallKind & { within: string }): string => `${identityOf(call)} ${call.within}`;
  const serving = past.filter((call) => !isVainTry(call));
  const servingHere = queues(serving, placeOf, isLeft);
  const servingAnywhere = queues(serving, identityOf, isLeft);
  const vainTry = queues(past.filter(isVainTry), identityOf, isLeft);
  const children = past.filter(({ kind }) => kind === 'child');
  const otherVersion = queues(children, anyVersionOf, isLeft);

  const effects = past.filter(({ isEffect }) => isEffect);
  const isUnsettled = (effect: PastCall): boolean => (isLeft(effect) || !effect.result) && !isConfirmed(effect);
  const nameOf = ({ tool, label }: CallKind & { label?: string }): string => `${tool} ${label}`;
  const sameEffect = queues(effects, identityOf, isUnsettled);
  const likeness = [nameOf, ({ tool }: CallKind) => `${tool}`, () => ''];
  const likeEffects = likeness.map((keyOf) => ({ keyOf, first: queues(effects, keyOf, isUnsettled) }));
  const approvals = past.filter(isApproval);
  const reusedApprovals = (): PastCall[] => approvals.filter((each) => !isLeft(each) && !isConfirmed(each));

  const reusable = past.filter(({ kind, result }) => result && kind !== 'now');
  const lastReusable = queues(reusable.toReversed(), ({ within }) => within, isLeft);
  const stillFor = new Map<string, number>();

  function find(call: PresentCall): PastCall | undefined {
    // A time limit starts afresh.
    if (call.background && call.kind === 'sleep') return undefined;
    const fits = (old: PastCall): boolean => call.forModel || !isModelView(old);
    const here = servingHere(placeOf(call), fits);
    // Two runs with one seed would make the same random ids.
    if (here || isSameCall(call, SURROUNDINGS_CALL)) return here;
    const elsewhere = servingAnywhere(identityOf(call), fits);
    return elsewhere ?? (call.kind === 'child' ? otherVersion(anyVersionOf(call)) : vainTry(identityOf(call)));
  }

  function current(call: PresentCall, match: PastCall | undefined): PastCall | undefined {
    if (!match?.result || match.isEffect) return match;
    const subjects = [...readBy(call), ...(match.dependsOn ?? [])];
    return subjects.some((subject) => marks.has(touchOf(subject))) ? refused(match, 'changed') : match;
  }

  return {
    take(call) {
      const match = find(call);
      if (match) marks.add(match.id);
      return current(call, match);
    },
    retake: (call, id) => current(call, past[order.get(id) ?? past.length]),
    orderOf: ({ id }) => order.get(id) ?? past.length,
    holdFor(call) {
      const repeated = sameEffect(identityOf(call));
      if (repeated) return { reason: 'repeats', old: repeated };
      const old = likeEffects.map(({ keyOf, first }) => first(keyOf(call))).find(Boolean);
      if (old) return { reason: old.refusal === 'failed' ? 'failed' : 'unmatched', old };
      const approval = reusedApprovals().at(-1);
      return approval && { reason: 'approval', old: approval };
    },
    confirm(call) {
      const repeated = sameEffect(identityOf(call));
      for (const old of [...(repeated ? [repeated] : []), ...reusedApprovals()]) marks.add(confirmationOf(old));
    },
    touch(subjects) {
      for (const subject of subjects) marks.add(touchOf(subject));
    },
    timeAfter(call, match, clock) {
      const { kind, within } = call;
      if (match && (match.result || runsAgain(call))) {
        stillFor.delete(within);
        return match.time;
      }
      const last = lastReusable(within);
      // The program means time to pass: as much as before, if the earlier run went on from this wait.
      if (kind !== 'effect' && !runsAgain(call))
        return match && last && last.time >= match.time ? match.time : undefined;
      const still = (stillFor.get(within) ?? 0) + 1;
      stillFor.set(within, still);
      return last && last.time >= clock && still <= STILL_CALLS ? Math.min(match?.time ?? clock, last.time) : undefined;
    },
    left: () => past.filter(isLeft),
  };
}
