import type { SchemaIssue } from '#shared/schema';
import { failureOf } from './failure';

const NONE: SchemaIssue[] = [];

/** What the host found wrong with a form's fields, if that is why it refused. The same error gives the same list. */
export function issuesOf(error: unknown): SchemaIssue[] {
  const { code, data } = failureOf(error);
  return ['invalid_input', 'invalid_answer'].includes(code) && Array.isArray(data) ? (data as SchemaIssue[]) : NONE;
}

/** The error, unless the form shows it beside its fields. */
export const unlessBesideFields = (error: unknown): unknown => (issuesOf(error).length > 0 ? null : error);
