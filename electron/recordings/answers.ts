// Calls may come in any order, but an effect must still wait for the answers that it waited for. A recording numbers
// those answers, and an effect says up to which it waits. That is seen in two rehearsals: one in the recorded order,
// and one in which each answer comes as late as it can.
import type { RecordedCall } from '#shared/recordings/recording';
import type { RehearsalReport } from '#shared/reuse/rehearsal';
import { idOf, type RecordedPast } from './past';

type Call = RecordedPast[number];

/** What a rehearsal gave the program, and when the program made each call. */
export type Order = Pick<RehearsalReport, 'reused' | 'madeAfter'>;

/** By the `id` of each call that has one. */
type Marks = Map<string, Pick<RecordedCall, 'answer' | 'after'>>;

export const isAnswer = ({ kind }: { kind: string }): boolean => kind === 'ask' || kind === 'signal';

/** Whether, in any of these rehearsals, the program made the effect without having the answer. */
function hasteIn(orders: Order[]): (effectId: string, answerId: string) => boolean {
  const turns = orders.map(({ reused }) => new Map(reused.map(({ id }, turn) => [id, turn])));
  return (effectId, answerId) =>
    orders.some(({ madeAfter }, index) => {
      const made = madeAfter.get(effectId);
      return made !== undefined && made <= (turns[index]?.get(answerId) ?? Infinity);
    });
}

export function waitsIn(past: RecordedPast, asRun: Order, slowly: Order): Marks {
  const isHasty = hasteIn([asRun, slowly]);
  const answers = [...new Set([...slowly.reused, ...asRun.reused].filter(isAnswer).map(({ id }) => id))];
  const marks: Marks = new Map();
  for (const effect of past.filter((call) => call.isEffect && asRun.madeAfter.has(call.id))) {
    const missed = answers.findIndex((answer) => isHasty(effect.id, answer));
    const awaited = missed === -1 ? answers : answers.slice(0, missed);
    if (awaited.length > 0) marks.set(effect.id, { after: awaited.length });
    for (const [index, id] of awaited.entries()) marks.set(id, { answer: index + 1 });
  }
  return marks;
}

export const withMarks = (calls: RecordedCall[], marks: Marks, within = ''): RecordedCall[] =>
  calls.map((call, index) => {
    const id = idOf(within, index);
    return { ...call, ...marks.get(id), ...(call.calls && { calls: withMarks(call.calls, marks, id) }) };
  });

/** The first effect that was made without an answer for which its recording says that it waits. */
export function firstHasty(
  past: RecordedPast,
  asRun: Order,
  slowly: Order,
): { effect: Call; answer: Call } | undefined {
  const isHasty = hasteIn([asRun, slowly]);
  const answers = past.filter(({ recorded }) => recorded.answer !== undefined);
  for (const effect of past) {
    const { after = 0 } = effect.recorded;
    const answer = answers.find((each) => (each.recorded.answer ?? 0) <= after && isHasty(effect.id, each.id));
    if (answer) return { effect, answer };
  }
  return undefined;
}
