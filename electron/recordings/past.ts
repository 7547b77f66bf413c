// A recording's calls as a past, for a rehearsal or a trial.
import { valueAt } from '#shared/json';
import type { RecordedCall } from '#shared/recordings/recording';
import { type Past, type PastCall, SURROUNDINGS_CALL } from '#shared/reuse/past';
import type { MadeCall } from '#shared/reuse/rehearsal';
import { toolDeclaration } from '#shared/tools/declarations';
import { HTTP_TOOL } from '#shared/tools/names';

export type RecordedPast = (PastCall & { recorded: RecordedCall })[];

function isEffect({ kind, tool = '', args = null }: RecordedCall): boolean {
  if (tool === HTTP_TOOL) return !/^(GET|HEAD)$/i.test(String(valueAt(args, '/method') ?? 'GET'));
  return kind === 'effect' && !toolDeclaration(tool)?.repeatable;
}

/** In its past, of the call at this index among those of its run. */
export const idOf = (within: string, index: number): string => `${within}/${index + 1}`;

/** `now` is the time of the calls that have none. */
export function recordedPast(calls: RecordedCall[], identify: (call: MadeCall) => string, now: number): RecordedPast {
  const pastOf = (some: RecordedCall[], within: string): RecordedPast =>
    some.flatMap((recorded, index) => {
      const { kind, tool, name, args: input = null, time, result: value, error } = recorded;
      const id = idOf(within, index);
      const identity =
        kind === 'start' ? SURROUNDINGS_CALL : { kind, tool, inputDigest: identify({ kind, tool, input }) };
      const hasValue = kind === 'sleep' ? !recorded.unfinished : kind !== 'note' && value !== undefined;
      const call: Past[number] = {
        ...identity,
        ...{ id, within, input, label: name ?? tool ?? kind },
        time: time === undefined ? now : Date.parse(time),
        result: error ? { error } : hasValue ? { value: value ?? null } : undefined,
        isEffect: isEffect(recorded),
      };
      return [...pastOf(recorded.calls ?? [], id), { ...call, recorded }];
    });
  return pastOf(calls, '');
}
