import { dirname, join, relative } from 'node:path';
import type { ValidationReport } from '#shared/contract/authoring';
import type { FailureRecord } from '#shared/failure';
import type { Diagnostic } from '#shared/formats/format';
import { canonicalJson, type JsonObject, parseJson } from '#shared/json';
import type { Draft } from '../../../catalog/reading/read';
import { EXIT, type Reply } from '../../session';

/** The names that scripts written for OpenProgram's commands match on. */
const ERROR_TYPES = new Map([
  ['not_found', 'FileNotFoundError'],
  ['no_destination', 'FileNotFoundError'],
  ['file_error', 'RuntimeError'],
  ['unexpected', 'RuntimeError'],
]);

const EXCERPT_WIDTH = 120;

const sorted = (json: JsonObject): unknown => parseJson(canonicalJson(json));

export function validationFields({ ok, format, name, digest, diagnostics, report }: ValidationReport): JsonObject {
  return { ...report, ok, format, workflow_id: name ?? null, digest, diagnostics, executed_tests: false };
}

export function successReply(json: JsonObject, text: string): Reply {
  return { json: sorted(json), text };
}

export function failureReply({ code, message, trace }: FailureRecord, fields: JsonObject, text?: string): Reply {
  const error = trace ? `${message}\n\n${trace}` : message;
  const json = { error_type: ERROR_TYPES.get(code) ?? 'InvalidWorkflow', ...fields, ok: false, error, code };
  return { json: sorted(json), text: text ?? error, exit: EXIT.failure };
}

/** Each diagnostic as compilers print it, with its source line and a caret. */
export function showDiagnostics(
  diagnostics: Diagnostic[],
  { format, source, path }: Draft & { path: string },
): string[] {
  const base = format.layout.kind === 'folder' ? path : dirname(path);
  const linesByFile = new Map<string, string[]>();
  return diagnostics.map(({ severity, file, line, column, code, message }) => {
    const lines = linesByFile.get(file) ?? new TextDecoder().decode(source.files.get(file)).split(/\r\n|\r|\n/);
    linesByFile.set(file, lines);
    const heading = `${relative('.', join(base, file))}:${line}:${column}: ${severity} [${code}] ${message}`;
    const text = lines[line - 1];
    return text ? `${heading}\n${excerpt(text, line, column)}` : heading;
  });
}

function excerpt(text: string, line: number, column: number): string {
  const start = Math.max(0, column - EXCERPT_WIDTH / 2);
  const shown = text.slice(start, start + EXCERPT_WIDTH).replace(/\p{Cc}/gu, ' ');
  const gutter = String(line).padStart(5);
  return `${gutter} | ${shown}\n${' '.repeat(gutter.length)} | ${' '.repeat(Math.max(0, column - 1 - start))}^`;
}
