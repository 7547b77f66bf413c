import { z } from 'zod';
import type { FailureRecord } from '../failure';
import { returns, streams } from './procedure';

/** The file that saving a run as a test would write. */
export type RecordingPreview = {
  /** The working copy that it tests. */
  program: string;
  /** What the test is called. It is part of the file's name. */
  name: string;
  path: string;
  /** All of the file. */
  text: string;
  /** Stands for `path` and `text`. */
  digest: string;
  /** What a person should know before saving, such as that a key was left out, or that the code has changed since. */
  warnings: string[];
};

/** What recording again did to one file. `runId` is the trial. `patch` is a unified diff. */
export type Rerecorded = { path: string; runId?: string } & (
  | { outcome: 'unchanged' }
  | { outcome: 'updated'; patch: string }
  | { outcome: 'stopped'; error: FailureRecord }
);

export type RerecordEvent = { kind: 'started'; path: string; runId: string } | ({ kind: 'finished' } & Rerecorded);

const request = z.object({
  /** The run. */
  id: z.string(),
  /** The program's working copy. Without it, the source that was run; `no_working_copy` when there is none. */
  path: z.string().optional(),
  /** Without it, one is made from the run's input. `exists` when another recording has the name. */
  name: z.string().optional(),
});

export const recordings = {
  /** Writes nothing. A run that cannot be a test rejects with `not_recordable`, and the reason. */
  preview: returns<RecordingPreview>().input(request),
  /** With the `digest` of a preview, it refuses with `changed_on_disk` unless it would write just that. */
  save: returns<Omit<RecordingPreview, 'text'>>().input(request.extend({ digest: z.string().optional() })),
  /** Records each of a program's recorded tests again that no longer passes, as a trial. One that stops is left whole. */
  update: streams<RerecordEvent>().input(z.object({ path: z.string() })),
};
