import { create } from 'zustand';
import type { GateEvent } from '#shared/contract/authoring';

/** The host keeps a failed test's whole output as the failure's trace; this only bounds what is drawn. */
const MOST_OUTPUT_CHARACTERS = 200_000;

export type Stage = Extract<GateEvent, { kind: 'stage' }>['stage'];
export type Done = Extract<GateEvent, { kind: 'done' }>;
export type Ending = Done | { kind: 'cancelled' } | { kind: 'failed'; error: unknown };

/** One test or publication, which is under way until it has an `ending`. */
export type Passage = { goal: 'test' | 'publish'; stage: Stage; output: string; ending?: Ending; cancel(): void };

/** They live outside any page, so that leaving the page does not stop one. */
const usePassages = create<Record<string, Passage>>(() => ({}));

export const usePassage = (key: string): Passage | undefined => usePassages((passages) => passages[key]);

export const isUnderWay = (passage?: Passage): boolean => passage !== undefined && passage.ending === undefined;

/** Follows a stream of the gate as the passage under `key`. */
export async function pass(
  key: string,
  goal: Passage['goal'],
  enter: (signal: AbortSignal) => Promise<AsyncIterable<GateEvent>>,
): Promise<Ending | undefined> {
  const controller = new AbortController();
  let passage: Passage = { goal, stage: 'validate', output: '', cancel: () => controller.abort() };
  function update(change: Partial<Passage>): void {
    passage = { ...passage, ...change };
    usePassages.setState({ [key]: passage });
  }

  update({});
  try {
    for await (const event of await enter(controller.signal)) {
      if (event.kind === 'stage') update({ stage: event.stage });
      else if (event.kind === 'output')
        update({ output: (passage.output + event.text).slice(-MOST_OUTPUT_CHARACTERS) });
      else update({ ending: event });
    }
    controller.signal.throwIfAborted();
  } catch (error) {
    update({
      ending: passage.ending ?? (controller.signal.aborted ? { kind: 'cancelled' } : { kind: 'failed', error }),
    });
  }
  return passage.ending;
}
