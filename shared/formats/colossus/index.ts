import type { Format } from '../format';
import { isTestFile, runScriptedTests, testFileName } from '../scripted';
import { type ColossusProgram, describe } from './describe';
import { drive } from './drive';
import { template } from './template';

export const colossusFormat: Format<ColossusProgram> = {
  id: 'colossus',
  label: 'Colossus',
  layout: {
    kind: 'file',
    matches: (fileName) => /\.ya?ml$/i.test(fileName) && !isTestFile(fileName),
    companionsOf: (entry) => [testFileName(entry)],
  },
  recognizes: (text) => /(^\uFEFF? *|[{,] *)["']?apiVersion["']? *: *["']?colossus\.dev\//m.test(text),
  validate: async (source, options) => (await import('./validate')).validate(source, options),
  describe,
  drive,
  test: (program, options) => runScriptedTests({ describe, drive }, program, options),
  template,
};
