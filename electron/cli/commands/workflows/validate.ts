import { statSync } from 'node:fs';
import type { ValidationReport } from '#shared/contract/authoring';
import { toFailureRecord } from '#shared/failure';
import { dataFolder } from '../../../base/paths';
import { diagnosticLine, reportOn } from '../../../catalog/reading/check';
import { type Draft, readProgram } from '../../../catalog/reading/read';
import { createMachine } from '../../../formats/machine';
import type { Reply, Session } from '../../session';
import { failureReply, showDiagnostics, successReply, validationFields } from './report';

/** Builds only the formats: the host and its database would take longer than the validation. */
export async function validate({ installation: { resources } }: Session, path: string): Promise<Reply> {
  const base = { home: dataFolder(process.env), resources, env: process.env };
  const machine = createMachine(base);
  try {
    // A folder may be a package, whose parser can start while the formats load. If it cannot, validating says why.
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) machine.python.outline({}).catch(() => {});
    const { createFormats } = await import('../../../formats');
    const draft = await readProgram(createFormats(machine), path);
    return validationReply(draft, await reportOn(draft));
  } catch (error) {
    return failureReply(toFailureRecord(error), { executed_tests: false, diagnostics: [] });
  }
}

export function validationReply(draft: Draft & { path: string }, report: ValidationReport): Reply {
  const shown = showDiagnostics(report.diagnostics, draft);
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  const fields = validationFields(report);
  if (report.ok) {
    const verdict = `✓ ${report.name} is valid (${draft.format.label}, ${report.digest})`;
    return successReply(fields, [...shown, verdict].join('\n'));
  }
  const verdict = `✗ ${draft.source.entry} has ${errors.length} ${errors.length === 1 ? 'error' : 'errors'}`;
  const failure = { code: 'invalid', message: errors.map(diagnosticLine).join('\n') };
  return failureReply(failure, fields, [...shown, verdict].join('\n'));
}
