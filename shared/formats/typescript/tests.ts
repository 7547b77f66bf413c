import type { Driver, Program, TestOptions, TestReport } from '../format';
import { hasScriptedTests, runScriptedTests, testFileName } from '../scripted';
import type { TypeScriptProgram } from './definition';
import { testFileOf } from './layout';
import type { TypeScriptPort } from './port';
import { runTestFile } from './test-file';

/** `Format.test`: the tests of NAME.test.ts, and then those of NAME.test.yaml. Either file is enough. */
export async function testProgram(
  port: TypeScriptPort,
  driver: Driver<TypeScriptProgram>,
  program: Program<TypeScriptProgram>,
  { signal, ...listener }: TestOptions,
): Promise<TestReport> {
  let output = '';
  function onOutput(text: string): void {
    output += text;
    listener.onOutput(text);
  }

  const { source } = program.snapshot;
  const [written, scripted] = [testFileOf(source.entry), testFileName(source.entry)];
  const verdicts: Pick<TestReport, 'passed' | 'ranProgram'>[] = [];
  if (source.files.has(written)) {
    onOutput(`${written}\n`);
    verdicts.push(await runTestFile(port, program, { onOutput, signal }));
  }
  if (hasScriptedTests(source)) {
    onOutput(`${output && '\n'}${scripted}\n`);
    verdicts.push(await runScriptedTests(driver, program, { onOutput, signal }));
  }
  const passed = verdicts.length > 0 && verdicts.every((verdict) => verdict.passed);
  return { passed, ranProgram: verdicts.some(({ ranProgram }) => ranProgram), output, sandboxed: true };
}
