import { isFailure } from '../../failure';
import { inMiB, LIMITS } from '../../limits';
import { decodeText } from '../../text';
import { type Diagnostic, hasErrors } from '../format';
import { checkGraph } from './checks/graph';
import { checkReferences } from './checks/references';
import { createReport } from './checks/report';
import { checkSymbols } from './checks/symbols';
import { parse } from './syntax/parser';
import type { Position, Workflow } from './syntax/tree';

export interface Analysis {
  /** Empty when the bytes could not be read as text. */
  text: string;
  diagnostics: Diagnostic[];
  /** Present exactly when there is no error. */
  workflow?: Workflow;
}

/** Bytes to a syntax tree, with no validation. */
export function readWorkflow(file: string, bytes: Uint8Array): Analysis {
  const refuse = (code: string, message: string, text = '', at: Position = { line: 1, column: 1 }): Analysis => ({
    text,
    diagnostics: [{ severity: 'error', file, ...at, code, message }],
  });
  if (bytes.length > LIMITS.sourceBytes) {
    return refuse('too_large', `The file is over the limit of ${inMiB(LIMITS.sourceBytes)}. Split the workflow.`);
  }
  let text: string;
  try {
    text = decodeText(bytes);
  } catch {
    return refuse('not_utf8', 'The file is not UTF-8 text. Save it as UTF-8.');
  }
  try {
    return { text, diagnostics: [], workflow: parse(text) };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return refuse(error.code, error.message, text, error.data as Position);
  }
}

/** Runs the three phases, and stops after the first that finds an error. */
export function validateWorkflow(file: string, read: Analysis): Analysis {
  const { text, workflow } = read;
  if (!workflow) return read;
  const report = createReport(file);
  const { diagnostics } = report;
  for (const check of [checkSymbols, checkReferences, checkGraph]) {
    check(workflow, report);
    if (hasErrors(diagnostics)) return { text, diagnostics };
  }
  return { text, diagnostics, workflow };
}

export const analyze = (file: string, bytes: Uint8Array): Analysis => validateWorkflow(file, readWorkflow(file, bytes));
