import type { Json, JsonObject, JsonSchema } from './json';

export type Topic = 'plan' | 'goal' | 'report' | 'warning';

/** Where in a program a call is made. */
export interface Place {
  /** Unique in the run and the same on every replay: the call's position in the program, not its arrival order. */
  key: string;
  /** The graph node that this call lights up. */
  node?: string;
  /** What the timeline calls it. */
  label?: string;
  /** Tells a model request from those beside it in the timeline. A tool's own arguments do that for any other effect. */
  subject?: string;
  /**
   * Aborting withdraws the call, which then rejects with the code `withdrawn`. An effect in flight that is unsafe to
   * repeat runs to its end instead, and settles with its real outcome.
   */
  withdraw?: AbortSignal;
  /** A sleep or signal that only watches over the run: nobody stays for it, and it is not shown unless it fires. */
  background?: boolean;
  /**
   * One of any number of calls that may be open together. Only so many such effects are at work, and the rest queue.
   * Such sleeps end in the order of their times.
   */
  queued?: boolean;
  /** Undoes earlier work, so it still runs after the run was cancelled. */
  compensating?: boolean;
  /**
   * Set where Repertoire composes the call, as it does a model request: the part that is the program's own, or null
   * when the key says all. A replay compares this and not the arguments, which a later release may word otherwise.
   */
  origin?: Json;
  /** What a note is about, where the run's page shows it apart from the timeline. */
  topic?: Topic;
}

/** The same place, for a call that Repertoire composes. An origin that it already has stays. */
export const composed = (place: Place, origin: Json = null): Place => ({ ...place, origin: place.origin ?? origin });

export interface EffectRequest {
  /** A name in the tool registry. */
  tool: string;
  args: JsonObject;
  /** A model will read the result. A tool that has a view for models then gives `{modelView}` in place of its value. */
  forModel?: boolean;
  /** Handed to the tool and kept with the attempt. It never makes an unknown outcome safe to repeat. */
  idempotencyKey?: string;
  /** When it passes, an effect that is safe to repeat fails with `timeout`; any other makes the run uncertain. */
  timeoutMs?: number;
}

export interface Question {
  /** An approval is answered with `{approved, note?}`; an input with whatever `schema` accepts. */
  kind: 'approval' | 'input';
  prompt: string;
  schema?: JsonSchema;
  /** Material to decide on, shown beneath the prompt. */
  details?: Json;
  /** When it passes unanswered, the call rejects with `timeout`. */
  timeoutMs?: number;
}

export interface SignalFilter {
  type: string;
  /** Must equal the signal's; a filter without one matches only signals without one. */
  correlationKey?: string;
  /** When it passes with no signal, the call rejects with `timeout`. */
  timeoutMs?: number;
}

export type ReceivedSignal = { id: string; type: string; correlationKey?: string; payload: Json };

export interface ChildRequest {
  /** One of the dependencies that the program describes: `NAME` or `NAME@VERSION`. */
  program: string;
  input: Json;
  /** The program was chosen while running, so it is any usable one, pinned when the child starts. */
  fromCatalog?: boolean;
  /** One of an agent's default tools calls it, so it is refused if it would hold a connection. */
  byDefaultTool?: boolean;
  /** When it passes, the child is cancelled and the call rejects with `timeout`. */
  timeoutMs?: number;
}

export type ChildResult = { runId: string; digest: string; output: Json };

/** What a program would otherwise get from the machine. */
export type Surroundings = {
  seed: string;
  timeZone: string;
  locale: string;
  /** A step's random numbers follow from its name. Without this, as in runs of earlier versions, from its position. */
  seedsByName?: boolean;
};

/**
 * A driver's only way to the world. Every call is journaled; on resume the driver runs again from the top, and
 * finished calls settle as they did before, in the same order. Calls reject only with a `Failure`. After a cancel
 * they reject with the code `cancelled`, and a driver that throws that code ends its run as cancelled.
 *
 * When every open call waits for a person, a signal or a timer, the engine drops the driver: its calls never settle.
 *
 * While it awaits any call, a driver reacts to a result at once, with no timer or I/O in between, or else within `work`.
 * That is how a replay tells a driver that has changed from one that is still at work.
 */
export interface RunContext {
  readonly runId: string;
  /** Aborts when the engine drops this driver, so that a port can end the processes it started. */
  readonly dropped: AbortSignal;
  /** Aborts when the run is cancelled, for a port that is busy between calls. */
  readonly cancelled: AbortSignal;
  effect(place: Place, request: EffectRequest): Promise<Json>;
  ask(place: Place, question: Question): Promise<Json>;
  signal(place: Place, filter: SignalFilter): Promise<ReceivedSignal>;
  sleep(place: Place, durationMs: number): Promise<void>;
  child(place: Place, request: ChildRequest): Promise<ChildResult>;
  /** Milliseconds since the epoch. */
  now(place: Place): Promise<number>;
  /** Shows a value in the run's timeline and checkpoints it: a replay gets the value that was first noted. */
  note<Value extends Json>(place: Place, value: Value): Promise<Value>;
  /**
   * Journals what `body` gives or throws. A replay that finds it does not run `body`, and passes over the calls that
   * it made. Their keys must begin with `KEY/`, and they must all have settled when it ends.
   */
  step(place: Place, name: string, body: () => Promise<Json>): Promise<Json>;
  /** Journaled, and not shown in the timeline. */
  surroundings(place: Place): Promise<Surroundings>;
  /** When the latest result that the driver was given came about. It is the same on a replay, and never goes back. */
  clock(): number;
  /**
   * Runs `action`, which may take its time, once the driver has reacted to all that came before. Until it ends, no
   * result or other action is handed over, and the run is not at rest. A cancel still gets through.
   */
  work<Result>(action: () => Promise<Result>): Promise<Result>;
}
