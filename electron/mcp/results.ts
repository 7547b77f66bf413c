import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Run } from '#shared/contract/runs';
import { toFailureRecord } from '#shared/failure';
import { disguise } from '../base/exact-numbers';
import { describeWait, reportRun } from '../runs/views/report';
import { WAIT_TOOL } from './tools';

export function runResult(run: Run): CallToolResult {
  const { json, text } = reportRun(run);
  const needsSomeone = run.status === 'waiting' || run.status === 'uncertain';
  return {
    content: [{ type: 'text', text: needsSomeone ? waitingText(run) : text }],
    structuredContent: disguise({ ...json }),
    isError: !needsSomeone && run.status !== 'completed',
  };
}

/** It names no command that answers, because the reader is a model and the decision is not its own. */
function waitingText({ id, waits }: Run): string {
  return [
    `Run ${id} has not finished: it needs the user.`,
    ...waits.map(describeWait),
    `Ask them to open "Needs you" in Repertoire. When they have answered, call ${WAIT_TOOL.name} with this run_id.`,
  ].join('\n\n');
}

/** A result and not a protocol error, so that the model can read it and correct its call. */
export function failureResult(error: unknown): CallToolResult {
  const { code, message } = toFailureRecord(error);
  return {
    content: [{ type: 'text', text: message }],
    structuredContent: { run_id: null, status: 'rejected', error: message, code },
    isError: true,
  };
}
