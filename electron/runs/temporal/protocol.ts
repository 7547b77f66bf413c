import type { Ability } from '#shared/abilities';
import { Failure, type FailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import type { ReceivedSignal } from '#shared/run-context';
import type { Grant } from '../core/consent';
import type { Mark } from '../core/ports';
import type { Reply, RunRecord, RunValues, StepRecord } from '../core/records';
import type { KeptCall } from '../core/reuse/kept';
import type { PackedSnapshot } from './packing';

/**
 * Rises when what is in this file changes in a way that an older worker would misread. One that knows of no pasts would
 * repeat their effects, but every other run still suits it.
 */
export const protocolOf = ({ past }: Pick<WorkflowInput, 'past'>): number => (past ? 3 : 2);

export const OTHER_PROTOCOL =
  'This run and its worker come from different versions of Repertoire. Update the older one.';

export const WORKFLOW = 'repertoireRun';
export const MAIL_SIGNAL = 'mail';
export const PAGE_QUERY = 'page';
/** It changes nothing, but the task that brings it leaves the workflow in a worker's memory, where it can be queried. */
export const WAKE_SIGNAL = 'wake';

export const NOT_AWAKE = `This run answers queries only while a worker has it in memory. Send it the ${WAKE_SIGNAL} signal first.`;

const KiB = 1024;

/** Temporal refuses a payload over 2 MB and a request over 4 MB. These leave room for envelopes and for company. */
export const INLINE = {
  /** One call's arguments, result or answer. */
  valueBytes: 512 * KiB,
  /** One page of entries, or all that a workflow starts with: the snapshot, the input and the journal so far. */
  startBytes: 1536 * KiB,
} as const;

export function needsBlobs(what: string, limit: number, who: string): Failure {
  const cause = `${what} is larger than the ${limit / KiB} KiB that can travel through Temporal.`;
  return new Failure('needs_blobs', `${cause} Give ${who} a shared blob folder with --blobs.`);
}

export function fileNeedsBlobs(name: string): Failure {
  const remedy = 'Give both the run and the workers a shared blob folder with --blobs.';
  return new Failure('needs_blobs', `"${name}" is a file, and files do not travel through Temporal. ${remedy}`);
}

/** A run that is handed over, or goes on after it has ended, gets another workflow. */
export const workflowIdOf = (rootId: string, handovers: number): string =>
  handovers === 0 ? rootId : `${rootId}.${handovers}`;

export const rootIdOfWorkflow = (workflowId: string): string => workflowId.replace(/\.\d+$/, '');

const IN_A_FOLDER: readonly Ability[] = ['read', 'write', 'command'];

export const usesFolder = (abilities: readonly Ability[]): boolean =>
  abilities.some((ability) => IN_A_FOLDER.includes(ability));

/** Only the workers that have the folder listen here. */
export const folderQueue = (taskQueue: string, workdir: string): string => `${taskQueue}@${workdir}`;

/** The latest state of one thing in a run or its children. A newer revision of it replaces the older. */
export type Entry = { revision: number } & (
  | { kind: 'start'; run: RunRecord; values: RunValues }
  | { kind: 'run'; run: RunRecord; output?: Json; error?: FailureRecord }
  | { kind: 'step'; step: StepRecord; formerNumber?: number }
  /** Of a step's arguments or result. It comes before the first step that needs it. */
  | { kind: 'piece'; digest: string; text: string }
  | { kind: 'mark'; mark: Mark }
);

/** What a program's code did next. Only one that has ended has `printed`. */
export type CodeReply = { message?: Json; fault?: FailureRecord; printed?: string };

/** `to` begins the position at which it was given. Those that earlier versions kept have none. */
export type KeptReply = CodeReply & { to?: string };

/** What a workflow starts from, both at first and when it continues with a fresh history. */
export interface WorkflowInput {
  protocol: number;
  rootId: string;
  snapshot: PackedSnapshot;
  entries: Entry[];
  /** The pieces of its values are among the entries. */
  past?: KeptCall[];
  grants: Grant[];
  /** Those that no call has taken. */
  signals: { runId: string; signal: ReceivedSignal }[];
  /** So that one that is sent twice counts once. */
  signalsSeen: string[];
  /** By run. */
  codeReplies: Record<string, KeptReply[]>;
  /** The `arrivals` of the latest mail. */
  heard: number;
}

/** What reaches a run from outside. Any of it may come twice. */
export type Mail =
  /** `wait` is what the reply is to, as JSON text. */
  | { kind: 'reply'; runId: string; number: number; wait: string; reply: Reply }
  | { kind: 'signal'; runId: string; signal: ReceivedSignal }
  /** The last of each delivery. */
  | { kind: 'standing'; grants: Grant[]; cancelling: string[]; arrivals: number };

/** A payload with this metadata never goes to the blob folder, which its reader may not have. */
export const KEEP_INLINE = 'repertoire-inline';
