import type { Format } from '../format';
import { runScriptedTests, testFileName } from '../scripted';
import type { ProcessProgram } from './describe';
import { processDriver } from './driver';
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
  ...processDriver,
  test: (program, options) => runScriptedTests(processDriver, program, options),
  template,
};
