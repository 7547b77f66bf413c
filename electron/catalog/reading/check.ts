import type { ValidationReport } from '#shared/contract/authoring';
import { Failure } from '#shared/failure';
import {
  type Description,
  type Diagnostic,
  type Format,
  hasErrors,
  type ProgramSource,
  type ValidateOptions,
  type Validation,
} from '#shared/formats/format';
import { placeOf, withoutBuilt } from '#shared/formats/source-paths';
import { recordingsIn } from '#shared/recordings/names';
import { contentDigest } from '../../base/digest';
import { fileError, importRules, isPlainKey, limitRefusal, mainFile } from './list-files';
import type { Draft } from './read';
import { isScopedPath } from './scoped-path';

/** A program after static validation. Nothing of it has been run. */
export interface Checked {
  format: Format;
  source: ProgramSource;
  /** The content digest. */
  digest: string;
  report: ValidationReport;
  /** Both are present exactly when `report.ok`. */
  definition?: unknown;
  description?: Description;
}

export type ValidProgram = Checked & { definition: unknown; description: Description };

export async function checkProgram(draft: Draft, options?: ValidateOptions): Promise<Checked> {
  const { format } = draft;
  const source = authoredPart(draft);
  const problems = [...(draft.problems ?? []), ...sourceProblems({ format, source })];
  const unread = problems.length > 0 && source.files.size === 0;
  const validation: Validation<unknown> = unread ? { diagnostics: [] } : await format.validate(source, options);
  const diagnostics = [...problems, ...validation.diagnostics.filter((each) => !isExplained(each, draft))];
  const ok = !hasErrors(diagnostics);
  const description = ok ? describe(format, source, validation.definition) : undefined;
  const digest = contentDigest(source);
  const report: ValidationReport = {
    ok,
    format: format.id,
    name: description?.name ?? validation.name,
    digest: validation.digest ?? digest,
    diagnostics,
    report: validation.report,
  };
  return { format, source, digest, report, description, definition: ok ? validation.definition : undefined };
}

/** A format knows only of the tests that are written for it. */
function describe(format: Format, source: ProgramSource, definition: unknown): Description {
  const description = format.describe(definition);
  return recordingsIn(format.layout, source).length > 0 ? { ...description, hasTests: true } : description;
}

/**
 * For someone who asks what is wrong with a program: `checkProgram`'s report, with what is wrong with its recordings.
 * Those are warnings, since a broken test stops publishing, but not running.
 */
export async function reportOn(draft: Draft): Promise<ValidationReport> {
  const { format, source, report } = await checkProgram(draft);
  const files = recordingsIn(format.layout, source);
  if (files.length === 0) return report;
  const { recordingWarnings } = await import('./recording-warnings');
  return {
    ...report,
    diagnostics: [...report.diagnostics, ...files.flatMap((file) => recordingWarnings(source, file))],
  };
}

/** A published source also holds what was built from it. */
export const authoredPart = ({ format, source }: Draft): ProgramSource =>
  format.build ? withoutBuilt(source) : source;

/** To its format, an import that was refused looks like one of a missing file. */
function isExplained({ file, line }: Diagnostic, { format: { layout }, problems = [] }: Draft): boolean {
  return (
    importRules(layout) !== undefined && problems.some((problem) => problem.file === file && problem.line === line)
  );
}

/** Throws `invalid` with every error, and the diagnostics as its data. */
export function requireValid(checked: Checked): ValidProgram {
  const { description, definition, report, source } = checked;
  if (description) return { ...checked, description, definition };
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  throw new Failure('invalid', `${source.entry} is not valid.\n${errors.map(diagnosticLine).join('\n')}`, {
    data: report.diagnostics,
  });
}

export const diagnosticLine = ({ file, line, column, message }: Diagnostic): string =>
  `${file}:${line}:${column}: ${message}`;

/** A source may also come from an editor or a model, so its paths and size are checked here too. */
function sourceProblems({ format, source }: Draft): Diagnostic[] {
  const { entry, files, folder } = source;
  const bytes = [...files.values()].reduce((sum, file) => sum + file.length, 0);
  const refusal = limitRefusal(mainFile(format.layout, entry), files.size, bytes);
  const misnamed = [...files.keys()]
    .filter((file) => !(folder ? isPlainKey(file) && isScopedPath(placeOf(source, file)) : isScopedPath(file)))
    .map((file) => fileError(file, 'unsafe_path', `${file} is not a plain relative path on every system. Rename it.`));
  return refusal ? [refusal, ...misnamed] : misnamed;
}
