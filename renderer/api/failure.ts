import { ORPCError } from '@orpc/client';
import { type FailureRecord, messageOf } from '#shared/failure';
import { isJsonObject } from '#shared/json';

/** Whatever was thrown or stored, as a record to show. */
export function failureOf(error: unknown): FailureRecord {
  const record: unknown = error instanceof ORPCError ? error.data : error;
  const isRecord = isJsonObject(record) && typeof record.code === 'string' && typeof record.message === 'string';
  return isRecord ? (record as FailureRecord) : { code: 'unexpected', message: messageOf(error) };
}

const GONE = ['unknown_chat', 'unknown_eval', 'unknown_run', 'unknown_trigger'];

/** Whether what was asked for has been deleted, so that asking again is no use. */
export const isGone = (error: unknown): boolean => GONE.includes(failureOf(error).code);
