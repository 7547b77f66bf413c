import { z } from 'zod';
import type { Diagnostic } from '../formats/format';
import type { JsonObject } from '../json';
import { returns, streams } from './procedure';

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
  /** The revision that publishing would replace. */
  published?: string;
};

/** Progress of a test or publication. A failure rejects the stream, with any test output as its trace. */
export type GateEvent =
  | { kind: 'stage'; stage: 'validate' | 'test' | 'commit' }
  | { kind: 'output'; text: string }
  | { kind: 'done'; validation: ValidationReport; test?: { output: string; sandboxed: boolean }; revision?: string };

export type Revision = {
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

export type FileChange = { path: string; change: 'added' | 'removed' | 'changed'; patch: string };

/** `text` has `\n` line endings, and is null when the file is not UTF-8. `version` is null when there is no file. */
export type FileContents = { text: string | null; version: string | null };

/** A file's new text, and the version of the file that it was made from. */
const edit = z.object({ text: z.string(), basedOn: z.string().nullable() });
export type Edit = z.infer<typeof edit>;

const program = z.object({ path: z.string() });
const file = program.extend({ file: z.string() });
const revision = z.object({ name: z.string(), commit: z.string() });

export const authoring = {
  /** Without `folder`, the program is made among the drafts in the data folder. */
  create: returns<Workspace>().input(z.object({ name: z.string(), format: z.string(), folder: z.string().optional() })),
  /** Drafts and programs that were opened before, the latest first. */
  recent: returns<Workspace[]>(),
  open: returns<Workspace>().input(program),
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
  /** `unsaved` stands in for the files of the same paths. */
  validate: returns<ValidationReport>().input(program.extend({ unsaved: z.record(z.string(), z.string()).optional() })),
  test: streams<GateEvent>().input(program),
  publish: streams<GateEvent>().input(
    program.extend({
      replace: z.boolean().optional(),
      /** Refuse unless the destination is still at this commit. */
      expectedRevision: z.string().optional(),
    }),
  ),
  history: returns<History>().input(z.object({ name: z.string() })),
  /** What a revision changed from the one before it. */
  changes: returns<FileChange[]>().input(revision),
  /** Publishes an old revision anew. */
  restore: streams<GateEvent>().input(revision.extend({ expectedRevision: z.string().optional() })),
};
