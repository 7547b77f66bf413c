import type { Format } from '../format';
import { hasScriptedTests, runScriptedTests, testFileDiagnostics, testFileName } from '../scripted/index';
import { analyze } from './analyze';
import { headerOf, type OafDefinition } from './describe';
import { createOafDriver } from './driver';
import type { Environment } from './models';
import { template } from './template';

const EXTENSION = /(?<=.)\.oaf$/;

export function createOafFormat({ env }: { env: Environment }): Format<OafDefinition> {
  const format: Format<OafDefinition> = {
    id: 'oaf',
    label: 'OpenAgentFlow',
    layout: {
      kind: 'file',
      matches: (fileName) => EXTENSION.test(fileName),
      companionsOf: (entry) => [testFileName(entry)],
    },
    recognizes: () => true,
    async validate(source, options) {
      const name = source.entry.replace(EXTENSION, '');
      const { text, diagnostics, workflow } = analyze(source.entry, source.files.get(source.entry) ?? new Uint8Array());
      return {
        name,
        diagnostics: [...diagnostics, ...(await testFileDiagnostics(source, options))],
        definition: workflow && { name, header: headerOf(text), workflow, hasTests: hasScriptedTests(source) },
      };
    },
    ...createOafDriver(env),
    test: (program, options) => runScriptedTests(format, program, options),
    template,
  };
  return format;
}
