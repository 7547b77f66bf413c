import { z } from 'zod';
import { returns } from './procedure';

export const CHANGE_KINDS = ['added', 'modified', 'moved', 'deleted'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** What stood at a path. `mode` holds its permissions. */
export type PathState =
  | { kind: 'file'; digest: string; size: number; mode: number }
  | { kind: 'link'; target: string }
  | { kind: 'folder'; mode: number };

export type ConflictCode =
  /** It is no longer as the run, or the undo, left it. */
  | 'changed_since'
  /** Someone else changed it between two of the run's steps. */
  | 'changed_between'
  /** Another run was at work in the folder at the same time. */
  | 'shared'
  /** It was too large to copy, or its copy has gone. */
  | 'no_copy'
  /** A link or a file stands where a folder above it should. */
  | 'blocked'
  /** A folder that has to go holds something else. */
  | 'not_empty'
  /** The system refused. */
  | 'failed';

/** Why a path is left as it is. */
export type Conflict = { path: string; code: ConflictCode; message: string };

/** All that a run did to one path. Paths are relative to its folder, and use `/`. */
export type Change = {
  path: string;
  change: ChangeKind;
  /** Where a moved file was. */
  from?: string;
  before?: PathState;
  after?: PathState;
  /** `interrupted` when an undo or a redo of it was cut short. Either can be asked for again. */
  state: 'made' | 'undone' | 'interrupted';
  /** What is known to stand in the way of an undo, whatever the folder holds now. */
  obstacle?: Omit<Conflict, 'path'>;
};

export type ChangesSummary = {
  /** Differs whenever `list` would. */
  version: string;
  counts: Record<ChangeKind, number>;
  states: Record<Change['state'], number>;
  /** The earlier runs whose changes are among them, since this one continues their work. */
  earlierRuns: string[];
  /** Why nothing can be undone now. */
  refusal?: string;
  /** A sentence for each part of the run's work in its folder that was not recorded. */
  gaps: string[];
};

export type LineCounts = { added: number; removed: number };

/** A unified diff with secrets masked, or why there is none. Neither is given when no content changed. */
export type ChangeDiff = { patch?: string; omitted?: 'binary' | 'large' | 'no_copy' };

export type UndoResult = {
  /** Whether there was no conflict. */
  ok: boolean;
  restored: string[];
  conflicts: string[];
  /** One for each conflict. */
  reasons: Conflict[];
  /** A sentence for each thing that the run did and no undo takes back, such as a request. */
  remains: string[];
};

const run = z.object({ id: z.string() });

export const undoRequest = run.extend({
  /** Files, either end of a move, or folders with all that changed in them. Without it, everything. */
  paths: z.array(z.string()).optional(),
  /** Also the changes that may be another run's. */
  shared: z.boolean().optional(),
  /** Only says what would happen. */
  dryRun: z.boolean().optional(),
});
export type UndoRequest = z.infer<typeof undoRequest>;

/** A run's changes include those of its children, and of the runs that it continues. */
export const changes = {
  summary: returns<ChangesSummary>().input(run),
  /** In the order of their paths. */
  list: returns<Change[]>().input(run),
  /** By path, for the changes of text. Apart from `list`, because it reads every file. */
  lineCounts: returns<[string, LineCounts][]>().input(run),
  diff: returns<ChangeDiff>().input(run.extend({ path: z.string() })),
  /** Puts back what it can, and leaves the rest alone. Asking again does no harm. */
  undo: returns<UndoResult>().input(undoRequest),
  /** Takes back an undo, by the same rules. */
  redo: returns<UndoResult>().input(undoRequest),
};
