// A program's recorded tests, at the gate.
import type { RecordingFailure } from '#shared/contract/recordings';
import type { Snapshot, TestOptions } from '#shared/formats/format';
import { recordingsIn } from '#shared/recordings/names';
import { readRecording } from '#shared/recordings/read';
import { revealed } from '#shared/text';
import type { Deps } from './deps';
import { isReworded, madeWith } from './made-with';
import { replay } from './replay';

/** Gives those that failed. */
export async function testRecordings(
  deps: Deps,
  snapshot: Snapshot,
  { onOutput, signal }: TestOptions,
): Promise<RecordingFailure[]> {
  const now = madeWith(deps.formats, snapshot);

  async function test(file: string): Promise<RecordingFailure | undefined> {
    const { recording, diagnostics } = readRecording(file, snapshot.source.files.get(file) ?? new Uint8Array());
    if (!recording) {
      const [{ line = 1, message = '' } = {}] = diagnostics.filter(({ severity }) => severity === 'error');
      return { file, line, summary: message, damaged: true };
    }
    const difference = await replay(deps, snapshot, recording, {
      isReworded: isReworded(recording.madeWith, now),
      signal,
    });
    return difference && { ...difference, file, line: difference.line ?? 1 };
  }

  const files = recordingsIn(deps.formats.get(snapshot.format).layout, snapshot.source);
  const failures: RecordingFailure[] = [];
  for (const file of files) {
    const failure = await test(file);
    if (failure) failures.push(failure);
    onOutput(
      revealed(failure ? `✗ ${file}:${failure.line}: ${failure.summary}\n${failure.patch ?? ''}` : `✓ ${file}\n`),
    );
  }
  onOutput(`${files.length - failures.length} passed, ${failures.length} failed\n`);
  if (failures.some(({ damaged }) => !damaged)) {
    onOutput('If the change is meant, record again: repertoire workflows test PATH --update\n');
  }
  return failures;
}
