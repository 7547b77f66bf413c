import { Failure } from '../../failure';
import type { Json, JsonObject } from '../../json';
import type { Place, RunContext } from '../../run-context';

export interface CallSite {
  context: RunContext;
  place: Place;
  /** Runs one of the Python functions that came with the call. Its own calls nest under `place`. */
  invoke(place: Place, callback: string, args: JsonObject): Promise<Json>;
}

export async function answerCall(name: string, args: JsonObject, { context, place }: CallSite): Promise<Json> {
  if (name === 'note') return context.note(place, args);
  throw new Failure('unknown_call', `There is no host call "${name}".`);
}
