// How a program that has many calls open can go wrong.
import { Failure } from '../../failure';
import { LIMITS } from '../../limits';

export const waitsForEver = (): Failure =>
  new Failure(
    'waits_for_ever',
    'The program waits for a promise that nothing can settle, since no call or timer is open. Look for a promise that is never resolved.',
  );

export const stepEnded = (): Failure =>
  new Failure('step_ended', 'This call was made by a step that had already ended. Await it inside the step.');

export const tooDeep = (): Failure =>
  new Failure(
    'too_deep',
    `Steps and tools are nested past the limit of ${LIMITS.functionDepth} levels. Look for one that calls itself without end.`,
  );

export const tooManyOpen = (): Failure =>
  new Failure(
    'too_many_calls',
    `The program passed the limit of ${LIMITS.callsAtOnce.toLocaleString('en')} calls and timers that are open at once. Work through the list in batches, and await each.`,
  );
