// Reading a test file takes a YAML parser, which a command that needs none should not wait for.
import type { Diagnostic, Program, ProgramSource, TestOptions, TestReport, ValidateOptions } from '../format';
import { testFileName } from './names';
import type { Driver } from './run';

export { hasScriptedTests, isTestFile, testFileName } from './names';

/** What is wrong with the test file, as warnings: a broken test stops publishing, but not running. */
export async function testFileDiagnostics(source: ProgramSource, options?: ValidateOptions): Promise<Diagnostic[]> {
  const file = testFileName(source.entry);
  const bytes = source.files.get(file);
  if (!bytes || options?.errorsOnly) return [];
  const { readTestFile } = await import('./test-file');
  return readTestFile(file, bytes).diagnostics.map((found) => ({ ...found, severity: 'warning' }));
}

/** `Format.test` for a declarative format: its real driver, on scripted replies. */
export async function runScriptedTests<Definition>(
  driver: Driver<Definition>,
  program: Program<Definition>,
  options: TestOptions,
): Promise<TestReport> {
  return (await import('./run')).runTests(driver, program, options);
}
