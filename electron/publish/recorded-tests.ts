import type { RecordingFailure, Rerecorded } from '#shared/contract/recordings';
import type { Snapshot, TestOptions } from '#shared/formats/format';

/** What the gate needs for a program's recorded tests. They take runs, which stand above it. */
export interface RecordedTests {
  /** Replays each offline, and gives those that failed. */
  test(snapshot: Snapshot, options: TestOptions): Promise<RecordingFailure[]>;
  /** Records again those of the working copy at `path` that fail. Its trials work on a copy of `workdir`. */
  update(path: string, options: TestOptions & { workdir?: string }): Promise<Rerecorded[]>;
}
