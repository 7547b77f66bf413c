import type { Format } from '../format';
import { runScriptedTests, testFileName } from '../scripted';
import { describe, type ProcessProgram } from './describe';
import { drive } from './drive';
import { isTaskFile, PROCESS_SUFFIX } from './names';
import { template } from './template';

export const processFormat: Format<ProcessProgram> = {
  id: 'process',
  label: 'Process',
  layout: {
    kind: 'file',
    matches: (fileName) => fileName.toLowerCase().endsWith(PROCESS_SUFFIX),
    companionsOf: (entry) => [testFileName(entry)],
    isShared: isTaskFile,
  },
  recognizes: () => true,
  validate: async (source, options) => (await import('./validate')).validate(source, options),
  describe,
  drive,
  test: (program, options) => runScriptedTests({ describe, drive }, program, options),
  template,
};
