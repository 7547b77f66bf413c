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

export type History = { revisions: Revision[]; dependents: { name: string; pinned: string }[] };

export type FileChange = { path: string; change: 'added' | 'removed' | 'changed'; patch: string };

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
  readFile: returns<{ text: string | null }>().input(file),
  writeFile: returns<void>().input(file.extend({ text: z.string() })),
  removeFile: returns<void>().input(file),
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
  restore: streams<GateEvent>().input(revision),
};
