import { valueAt } from '../../json';
import { diagnose, readDocument } from '../declarative/problems';
import { shapeProblems } from '../declarative/shape';
import { hasErrors, type ProgramSource, type ValidateOptions, type Validation } from '../format';
import { hasScriptedTests, testFileDiagnostics } from '../scripted';
import { type Workflow, workflowShape } from './definition';
import type { ColossusProgram } from './describe';
import { workflowHash } from './hash';
import { ruleProblems } from './rules';
import { parseWorkflow } from './yaml';

export async function validate(source: ProgramSource, options?: ValidateOptions): Promise<Validation<ColossusProgram>> {
  const bytes = source.files.get(source.entry) ?? new Uint8Array();
  const document = readDocument(source.entry, bytes, parseWorkflow);
  if (document.value === undefined) return { diagnostics: document.diagnostics };

  const malformed = shapeProblems(workflowShape, document.value);
  const workflow = document.value as Workflow;
  const diagnostics = [
    ...diagnose(document, malformed.length > 0 ? malformed : ruleProblems(workflow)),
    ...(await testFileDiagnostics(source, options)),
  ];
  const name = valueAt(document.value, '/metadata/name');
  return {
    diagnostics,
    name: typeof name === 'string' && name !== '' ? name : undefined,
    digest: workflowHash(source),
    definition: hasErrors(diagnostics) ? undefined : { workflow, hasTests: hasScriptedTests(source) },
  };
}
