// What is kept of a run, in the same shape on either engine.
import type { Ability } from '#shared/abilities';
import type { SpendingCap } from '#shared/contract/models';
import type { Artifact, Preview, RunPlace, RunStatus, Step, Usage, Wait } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import type { Graph, Snapshot } from '#shared/formats/format';
import type { Json, JsonObject } from '#shared/json';
import type { PackedJson } from '#shared/packed-json';
import type { Topic } from '#shared/run-context';
import type { RunOptions } from '#shared/run-options';
import type { Need, NotNow, Trial, TrialCell } from '../../tools/tool';

/** What a run may do, and where. Fixed when it starts. */
export interface Terms extends RunOptions {
  workdir: string;
  ceiling: Ability[];
  allow: Ability[];
  /** Those that it, or a program that it can call, names. Absent in a run from before `http_request`. */
  connections?: string[];
  /** The code digest whose standing grants apply. A run that nobody started by hand has none. */
  standing?: string;
  /** Whoever started it wants to see a model's code before it is published. */
  review?: boolean;
  trial?: Trial;
  /** It may reuse earlier calls, and prefers those that were made `within` this child. Empty stands for the root. */
  past?: { within: string };
  cell?: TrialCell;
  /** Those of all programs, since it may pick a child while it runs. Absent when there are none. */
  caps?: SpendingCap[];
  profile: Json;
  /** By name, the profiles saved for the programs that it can call. One applies where the caller has none. */
  childProfiles?: Record<string, Json>;
}

export interface NewRun {
  snapshot: Snapshot;
  graph?: Graph;
  input: Json;
  terms: Terms;
  /** From the root down. */
  ancestors?: string[];
}

export interface RunRecord {
  id: string;
  /** From the root down. */
  ancestors: string[];
  program: string;
  format: string;
  digest: string;
  revision?: string;
  snapshotId: string;
  status: RunStatus;
  createdAt: number;
  /** When it first left the queue. */
  startedAt?: number;
  finishedAt?: number;
  cancelling: boolean;
  /** The turn in which the driver learnt of the cancel. */
  cancelTurn?: number;
  /** Its own and its descendants'. */
  usage?: Usage;
}

/** The parts of a run that may be large. */
export interface RunValues {
  terms: Terms;
  input: Json;
  graph?: Graph;
  output?: Json;
  error?: FailureRecord;
}

export type Ending = { status: 'completed' | 'failed' | 'cancelled'; output?: Json; error?: FailureRecord };

type WithoutAddress<Each> = Each extends Wait ? Omit<Each, keyof RunPlace | 'key' | 'keeper'> : never;

/** What a step waits for. Anyone may store a reply beside it, once; the run's driver acts on the reply. */
export type StepWait = WithoutAddress<Wait> & { need?: Need; lapse?: Lapse };

/** How things stood where a call found that it needs a sign-in. */
export type Lapse = {
  /** The latest sign-in that had been made there when the call began. Any later one ends the wait. */
  after: number;
  /** It had no keychain, so a process that has one may do better. */
  hadNoKeychain?: boolean;
};

export type SignInWait = Extract<StepWait, { kind: 'sign_in' }> & { lapse: Lapse };

export type Reply = { value: Json } | { expired: true };

/** One attempt at one call. Its `number` is negative while it is a background call that has not fired. */
export interface StepRecord extends Omit<Step, 'putOff'> {
  runId: string;
  compensating: boolean;
  topic?: Topic;
  inputDigest: string;
  /** That of its place's `origin`. */
  originDigest?: string;
  idempotencyKey: string;
  /** An effect that is unsafe to repeat and was dispatched, by this run or by the one that it is reused from. */
  unsafe: boolean;
  /** When such an effect was dispatched, which may be long after its call began. */
  sentAt?: number;
  /** Its place in the order in which the driver got its results. */
  turn?: number;
  /** The turn of the latest result that the driver had when it made a queued call, which may have begun much later. */
  madeAfterTurn?: number;
  /** What it sets the run's clock to in place of `finishedAt`, in a run that has a past. */
  clock?: number;
  wait?: StepWait;
  reply?: Reply;
  /** The preview to which a person consented. */
  approved?: Preview;
  binding?: JsonObject;
  artifacts?: Artifact[];
  error?: FailureRecord;
  input: PackedJson;
  output?: PackedJson;
}

/** As much of a step as a replay needs to know of every call before it begins. */
export type RecordedCall = Pick<
  StepRecord,
  'key' | 'number' | 'attempt' | 'kind' | 'tool' | 'inputDigest' | 'originDigest' | 'turn' | 'finishedAt' | 'clock'
>;

/** How a call ended. */
export interface Outcome extends Pick<StepRecord, 'reused' | 'clock'> {
  value?: Json;
  error?: FailureRecord;
  usage?: Usage;
  artifacts?: Artifact[];
  binding?: JsonObject;
  /** What is reused is an effect that is unsafe to repeat. */
  isEffect?: boolean;
  /** Only of an attempt at an effect. No call ends with it. */
  notNow?: NotNow;
}

type Kin = Pick<RunRecord, 'id' | 'ancestors'>;

/** Its ancestors from the root down, then the run itself. */
export const lineageOf = ({ id, ancestors }: Kin): string[] => [...ancestors, id];

export const rootIdOf = ({ id, ancestors }: Kin): string => ancestors[0] ?? id;

export const parentIdOf = ({ ancestors }: Kin): string | undefined => ancestors.at(-1);
