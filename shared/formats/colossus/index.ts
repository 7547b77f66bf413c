import { isRecordingBeside } from '../../recordings/names';
import type { Format } from '../format';
import { isTestFile, runScriptedTests, testFileName } from '../scripted';
import type { ColossusProgram } from './describe';
import { colossusDriver } from './driver';
import { template } from './template';

export const colossusFormat: Format<ColossusProgram> = {
  id: 'colossus',
  label: 'Colossus',
  layout: {
    kind: 'file',
    matches: (fileName) => /\.ya?ml$/i.test(fileName) && !isTestFile(fileName) && !isRecordingBeside(fileName),
    companionsOf: (entry) => [testFileName(entry)],
  },
  recognizes: (text) => /(^\uFEFF? *|[{,] *)["']?apiVersion["']? *: *["']?colossus\.dev\//m.test(text),
  validate: async (source, options) => (await import('./validate')).validate(source, options),
  ...colossusDriver,
  test: (program, options) => runScriptedTests(colossusDriver, program, options),
  template,
};
