import { isJsonObject } from '../json';
import { type CallKind, type Past, type PastCall, SURROUNDINGS_CALL } from './past';

/** A call that the present run makes. */
export type PresentCall = CallKind & {
  /** Empty in the root. In a child, the `id` that its child call matched, or any other text when it matched none. */
  within: string;
  forModel?: boolean;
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
  /** Results that are ready together are handed over in this order, the lowest first. */
  orderOf(call: PastCall): number;
  /** For a call that is unsafe to repeat and got no result from `take`. */
  holdFor(call: CallKind & { label?: string }): Hold | undefined;
  /** A person has allowed a held effect, so the approvals that were reused before it hold back no other. */
  confirm(): void;
  /**
   * What the clock shows after a call, unless it shows a later time already; nothing means the real time. A new call
   * that only reads leaves it in the past while there is more to reuse, since later arguments may hold the time.
   */
  timeAfter(call: CallKind & { isEffect: boolean }, match: PastCall | undefined): number | undefined;
  /** Those that have not been taken, in their order. */
  left(): PastCall[];
}

const identityOf = ({ kind, tool = '', inputDigest }: CallKind): string => `${kind} ${tool} ${inputDigest}`;

export const isSameCall = (a: CallKind, b: CallKind): boolean => identityOf(a) === identityOf(b);

/** Such a call is matched only for its time, and for the calls within it. */
export const runsAgain = ({ kind }: Pick<CallKind, 'kind'>): boolean =>
  kind === 'step' || kind === 'child' || kind === 'note';

const isApproval = ({ kind, input, result }: PastCall): boolean =>
  kind === 'ask' && result !== undefined && isJsonObject(input) && input.kind === 'approval';

/** A tool's view for a model is not the value that a program gets from the same call. */
const isModelView = ({ result }: PastCall): boolean =>
  result !== undefined && 'value' in result && isJsonObject(result.value) && 'modelView' in result.value;

const confirmationOf = ({ id }: PastCall): string => `confirmed ${id}`;

export function createMatcher(past: Past, marks: Marks = new Set()): Matcher {
  const order = new Map(past.map(({ id }, index) => [id, index]));
  const effects = past.filter(({ isEffect }) => isEffect);
  const approvals = past.filter(isApproval);
  const reusable = past.filter(({ kind, result }) => result && kind !== 'now');
  const occurrences = new Map<string, PastCall[]>();
  for (const call of past) {
    const same = occurrences.get(identityOf(call));
    if (same) same.push(call);
    else occurrences.set(identityOf(call), [call]);
  }
  const isLeft = ({ id }: PastCall): boolean => !marks.has(id);

  function find(call: PresentCall): PastCall | undefined {
    const same = occurrences.get(identityOf(call)) ?? [];
    while (same[0] && !isLeft(same[0])) same.shift();
    const fits = (old: PastCall): boolean => (call.forModel || !isModelView(old)) && isLeft(old);
    const isHere = (old: PastCall): boolean => old.within === call.within;
    // Two runs with one seed would make the same random ids.
    if (isSameCall(call, SURROUNDINGS_CALL)) return same.find((old) => isHere(old) && fits(old));
    // An effect that succeeded at the second try is done, and must not be tried in place of the first.
    const serves = (old: PastCall): boolean => (!old.isEffect || old.result !== undefined) && fits(old);
    return same.find((old) => isHere(old) && serves(old)) ?? same.find(serves) ?? same.find(fits);
  }

  return {
    take(call) {
      const match = find(call);
      if (match) marks.add(match.id);
      return match;
    },
    orderOf: ({ id }) => order.get(id) ?? past.length,
    holdFor(call) {
      const repeated = effects.find((old) => isSameCall(old, call) && (!old.result || isLeft(old)));
      if (repeated) return { reason: 'repeats', old: repeated };
      const open = effects.filter((old) => old.refusal === 'failed' || isLeft(old));
      const alike = open.filter(({ tool }) => tool === call.tool);
      const old = alike.find(({ label }) => label === call.label) ?? alike[0] ?? open[0];
      if (old) return { reason: old.refusal === 'failed' ? 'failed' : 'unmatched', old };
      const approval = approvals.findLast((each) => !isLeft(each) && !marks.has(confirmationOf(each)));
      return approval && { reason: 'approval', old: approval };
    },
    confirm() {
      for (const approval of approvals) if (!isLeft(approval)) marks.add(confirmationOf(approval));
    },
    timeAfter(call, match) {
      if (match?.result) return match.time;
      if (!runsAgain(call) && (call.kind !== 'effect' || call.isEffect)) return undefined;
      if (match && runsAgain(call)) return match.time;
      return reusable.findLast(isLeft) && (match?.time ?? 0);
    },
    left: () => past.filter(isLeft),
  };
}
