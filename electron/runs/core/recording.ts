import type { RecordedCall } from './records';

/** What a replay expects of the driver, by the journal. The calls inside a finished step are no part of it. */
export interface Recording {
  byTurn: Map<number, RecordedCall>;
  /** What the run's clock showed in each turn. */
  times: Map<number, number>;
  /** Whether the driver has called a child and not yet got its result. */
  awaitsChild: boolean;
  /** How many calls are inside finished steps. */
  passedOver: number;
}

export const isFinishedStep = (call?: RecordedCall): boolean => call?.kind === 'step' && call.turn !== undefined;

export function readRecording(recorded: ReadonlyMap<string, RecordedCall>): Recording {
  function isPassedOver(key: string): boolean {
    for (let end = key.indexOf('/'); end !== -1; end = key.indexOf('/', end + 1)) {
      if (isFinishedStep(recorded.get(key.slice(0, end)))) return true;
    }
    return false;
  }

  const recording: Recording = { byTurn: new Map(), times: new Map(), awaitsChild: false, passedOver: 0 };
  let time = 0;
  for (const call of [...recorded.values()].sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0))) {
    const { key, kind, turn, finishedAt = 0, clock = finishedAt } = call;
    if (turn !== undefined) time = Math.max(time, clock);
    if (isPassedOver(key)) {
      recording.passedOver++;
    } else if (turn === undefined) {
      recording.awaitsChild ||= kind === 'child';
    } else {
      recording.byTurn.set(turn, call);
      recording.times.set(turn, time);
    }
  }
  return recording;
}
