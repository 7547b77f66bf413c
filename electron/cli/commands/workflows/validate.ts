import { dirname } from 'node:path';
import { toFailureRecord } from '#shared/failure';
import { type Checked, checkProgram, diagnosticLine } from '../../../catalog/check';
import { readProgram } from '../../../catalog/read';
import { createFormats } from '../../../formats';
import { dataFolder } from '../../../paths';
import { createPython } from '../../../python';
import { createSandbox } from '../../../sandbox';
import type { Reply, Session } from '../../session';
import { failureReply, showDiagnostics, successReply, validationFields } from './report';

/** Builds only the formats: the host and its database would take longer than the validation. */
export async function validate({ installation: { resources } }: Session, path: string): Promise<Reply> {
  const base = { home: dataFolder(process.env), resources, env: process.env };
  const python = createPython({ ...base, sandbox: createSandbox(base) });
  try {
    const draft = await readProgram(createFormats({ ...base, python }), path);
    return validationReply(await checkProgram(draft), draft.path);
  } catch (error) {
    return failureReply(toFailureRecord(error), { executed_tests: false, diagnostics: [] });
  }
}

export function validationReply({ format, source, report }: Checked, path: string): Reply {
  const shown = showDiagnostics(report.diagnostics, source, format.layout.kind === 'folder' ? path : dirname(path));
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  const fields = validationFields(report);
  if (report.ok) {
    return successReply(fields, [...shown, `✓ ${report.name} is valid (${format.label}, ${report.digest})`].join('\n'));
  }
  const verdict = `✗ ${source.entry} has ${errors.length} ${errors.length === 1 ? 'error' : 'errors'}`;
  const failure = { code: 'invalid', message: errors.map(diagnosticLine).join('\n') };
  return failureReply(failure, fields, [...shown, verdict].join('\n'));
}
