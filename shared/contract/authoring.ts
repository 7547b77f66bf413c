import { z } from 'zod';
import type { Ability } from '../abilities';
import type { FailureRecord } from '../failure';
import type { Diagnostic, TestReport } from '../formats/format';
import type { JsonObject } from '../json';
import type { Access, Needs } from '../needs';
import { returns, streams } from './procedure';
import type { Rerecorded } from './recordings';

export type ValidationReport = {
  ok: boolean;
  format: string;
  name?: string;
  digest: string;
  diagnostics: Diagnostic[];
  /** Fields that the format adds for the command line. */
  report?: JsonObject;
};

/** A program on disk, opened for editing. */
export type Workspace = {
  path: string;
  format: string;
  name: string;
  files: string[];
  /** The one of them that makes it a program. */
  mainFile: string;
  /** The content digest of its saved files. */
  digest: string;
  /** The revision that Use runs. */
  published?: string;
  /** The revision that its files came from, and those published since, the latest first. */
  behind?: { origin: string; missed: Pick<Revision, 'commit' | 'message'>[] };
};

/** How a working copy was brought up to `revision`. Both sides had changed the same part of each of `conflicts`. */
export type Update = { name: string; revision: string; changed: string[]; conflicts: string[] };

export type PublishWarning = {
  code: 'name_clash' | 'behind' | 'unknown_origin' | 'revoked' | 'idle_tests';
  message: string;
};

/** What publishing would do, for a person to see first. The needs are its own and its dependencies'. */
export type Proposal = Needs & {
  name: string;
  /** The content digest of the files that it is about. */
  digest: string;
  /** The revision that Use runs now. */
  replaces?: string;
  /** The commit that the destination is at. */
  head?: string;
  changes: FileChange[];
  /** The abilities that `replaces` lacks. */
  gained: Ability[];
  /** The connections that `replaces` lacks. */
  gainedConnections?: string[];
  /** The packages that `replaces` lacks. */
  gainedPackages?: string[];
  warnings: PublishWarning[];
};

export type GateResult = {
  kind: 'done';
  validation: ValidationReport;
  /** The content digest of the files that passed. */
  digest: string;
  test?: Omit<TestReport, 'passed'>;
  revision?: string;
  /** Those that it names, and its dependencies. Publishing authorizes them. */
  connections?: string[];
  /** Likewise, the packages that are built into it. */
  packages?: string[];
  /** With `update`, the recordings that were recorded again. */
  updated?: Rerecorded[];
  /** About the tests. */
  warnings: PublishWarning[];
};

export type GateStage = 'validate' | 'test' | 'commit';

/** Progress of a test or publication. A failure rejects the stream, with any test output as its trace. */
export type GateEvent = { kind: 'stage'; stage: GateStage } | { kind: 'output'; text: string } | GateResult;

/** A test or publication that the host carries out by itself. It is under way until it has an `ending`. */
export type GateJob = {
  goal: 'test' | 'publish';
  stage: GateStage;
  output: string;
  ending?: GateResult | { kind: 'failed'; error: FailureRecord } | { kind: 'cancelled' } | { kind: 'interrupted' };
};

/** Its abilities and connections are its own and its dependencies'. */
export type Revision = Access & {
  commit: string;
  version?: string;
  digest: string;
  message: string;
  publishedAt: number;
  tested: boolean;
  /** Dependency name to its commit, or its digest when it is not published. */
  pins: Record<string, string>;
};

export type History = {
  /** The latest first. */
  revisions: Revision[];
  dependents: { name: string; pinned: string }[];
  /** The commit that restoring would replace. */
  head?: string;
};

export type FileChange = {
  path: string;
  change: 'added' | 'removed' | 'changed';
  patch: string;
  /** Why there is no diff. `patch` is then a sentence that says so. */
  omitted?: 'binary' | 'large' | 'lock';
};

/** `text` has `\n` line endings, and is null when the file is not UTF-8. `version` is null when there is no file. */
export type FileContents = { text: string | null; version: string | null };

/** A file's new text, and the version of the file that it was made from. */
const edit = z.object({ text: z.string(), basedOn: z.string().nullable() });
export type Edit = z.infer<typeof edit>;

/** A program that is no longer at `path`, and its files that have unsaved edits. */
export type Stranded = { path: string; files: string[] };

const program = z.object({ path: z.string() });
const file = program.extend({ file: z.string() });
const revision = z.object({ name: z.string(), commit: z.string() });
const testing = program.extend({
  /** First records again the recorded tests that fail. That asks the real model, and performs no effect. */
  update: z.boolean().optional(),
  /** The folder that `update` works on a copy of. By default it is the program's own. */
  workdir: z.string().optional(),
});
const publication = program.extend({
  replace: z.boolean().optional(),
  /** Refuse unless the destination is still at this commit. */
  expectedRevision: z.string().optional(),
  /** Refuse unless the files still have this content digest. */
  expectedDigest: z.string().optional(),
});
const restoration = revision.extend({ expectedRevision: z.string().optional() });

const jobRequest = z.discriminatedUnion('action', [
  testing.extend({ action: z.literal('test') }),
  publication.extend({ action: z.literal('publish') }),
  restoration.extend({ action: z.literal('restore') }),
]);
export type JobRequest = z.infer<typeof jobRequest>;

/** The path that is tested or published, or the name that is restored. */
const job = z.object({ subject: z.string() });

export const authoring = {
  /** Without `folder`, the program is made among the drafts in the data folder. */
  create: returns<Workspace>().input(z.object({ name: z.string(), format: z.string(), folder: z.string().optional() })),
  /** Drafts and programs that were opened before, the latest first. */
  recent: returns<Workspace[]>(),
  open: returns<Workspace>().input(program),
  /** As `open`, but leaves the recent programs as they are. */
  workspace: returns<Workspace>().input(program),
  /** Merges the revisions that a working copy is behind into its files. */
  update: returns<Update>().input(program),
  /** Copies a starter or published program to the drafts, to be edited there. */
  copy: returns<Workspace>().input(z.object({ programId: z.string() })),
  readFile: returns<FileContents>().input(file),
  /** Keeps the file's line endings and byte-order mark. Refuses when the file is no longer at `basedOn`. */
  writeFile: returns<FileContents>().input(file.extend(edit.shape)),
  renameFile: returns<void>().input(file.extend({ to: z.string() })),
  removeFile: returns<void>().input(file),
  /** Edits that are not saved yet, as pairs of file and edit. The host keeps them, so that they outlive the window. */
  unsavedEdits: returns<[string, Edit][]>().input(program),
  keepEdit: returns<void>().input(file.extend({ edit: edit.nullable() })),
  stranded: returns<Stranded[]>(),
  /** Gives the program at `to` the unsaved edits and the origin of the one that was at `path`. */
  relocate: returns<{ path: string }>().input(program.extend({ to: z.string() })),
  /** `unsaved` stands in for the files of the same paths. */
  validate: returns<ValidationReport>().input(program.extend({ unsaved: z.record(z.string(), z.string()).optional() })),
  test: streams<GateEvent>().input(testing),
  propose: returns<Proposal>().input(program),
  publish: streams<GateEvent>().input(publication),
  history: returns<History>().input(z.object({ name: z.string() })),
  /** What a revision changed from the one before it. */
  changes: returns<FileChange[]>().input(revision),
  /** What restoring it would do. Today's dependencies may ask for more than it once did. */
  proposeRestore: returns<Proposal>().input(revision),
  /** Publishes an old revision anew. */
  restore: streams<GateEvent>().input(restoration),
  /** As `test`, `publish` and `restore`, but it goes on when the caller has gone. */
  startJob: returns<void>().input(jobRequest),
  /** The subject's latest. */
  job: returns<GateJob | null>().input(job),
  cancelJob: returns<void>().input(job),
};
