import type { RecordingFailure } from '#shared/contract/recordings';
import type { Snapshot, TestOptions, TestReport } from '#shared/formats/format';
import { recordingsIn } from '#shared/recordings/names';
import type { ValidProgram } from '../catalog/reading/check';
import type { RecordedTests } from './recorded-tests';

const HEADING = 'Recorded tests\n';

/** The part of the tests' output that the written ones gave. */
export const writtenOutput = (output: string): string => `\n${output}`.split(`\n${HEADING}`)[0]?.slice(1) ?? '';

/** The tests that are written for the program's format, and then its recordings. Either kind is enough. */
export async function runAllTests(
  recorded: Pick<RecordedTests, 'test'>,
  { format, definition, source }: ValidProgram,
  snapshot: Snapshot,
  options: TestOptions,
): Promise<TestReport & { recordings: RecordingFailure[] }> {
  const testWritten = (): Promise<TestReport> => format.test({ definition, snapshot }, options);
  if (recordingsIn(format.layout, source).length === 0) return { ...(await testWritten()), recordings: [] };

  const written = format.describe(definition).hasTests
    ? await testWritten()
    : { passed: true, output: '', sandboxed: true };
  let { output } = written;
  function onOutput(text: string): void {
    output += text;
    options.onOutput(text);
  }
  onOutput(`${output && '\n'}${HEADING}`);
  const recordings = await recorded.test(snapshot, { ...options, onOutput });
  return { ...written, passed: written.passed && recordings.length === 0, ranProgram: true, output, recordings };
}
