import { z } from 'zod';
import { returns } from './procedure';

/** The file that saving a run as a test would write. */
export type RecordingPreview = {
  /** The path of the working copy that it tests. */
  program: string;
  /** What the test is called. It is part of the file's name. */
  name: string;
  /** As the program's own files are named. */
  file: string;
  path: string;
  /** All of the file. */
  text: string;
  /** Stands for `path` and `text`. */
  digest: string;
  /** What a person should know before saving, such as that a key was left out, or that the code has changed since. */
  warnings: string[];
};

/** The first difference that a recorded test found. The failure `tests_failed` lists them in its data, as `recordings`. */
export type RecordingFailure = {
  file: string;
  line: number;
  summary: string;
  /** A unified diff, from what was recorded to what the program does now. */
  patch?: string;
  /** The file cannot be read, so it cannot be recorded again either. */
  damaged?: boolean;
};

/** A file that was recorded again, with a unified diff of it. */
export type Rerecorded = { file: string; patch: string };

const request = z.object({
  /** The run. */
  id: z.string(),
  /** The program's working copy. Without it, the source that was run; `no_working_copy` when there is none. */
  path: z.string().optional(),
  /** Without it, one is made from the run's input. `exists` when another recording has the name. */
  name: z.string().optional(),
  /** Write over the recording of that name. */
  replace: z.boolean().optional(),
});
export type RecordingRequest = z.infer<typeof request>;

export const recordings = {
  /** Writes nothing. A run that cannot be a test rejects with `not_recordable`, and the reason. */
  preview: returns<RecordingPreview>().input(request),
  /** With the `digest` of a preview, it refuses with `changed_on_disk` unless it would write just that. */
  save: returns<Omit<RecordingPreview, 'text'>>().input(request.extend({ digest: z.string().optional() })),
};
