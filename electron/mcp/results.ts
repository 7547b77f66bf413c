import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import type { Run } from '#shared/contract/runs';
import { toFailureRecord } from '#shared/failure';
import { formatBytes } from '#shared/format-bytes';
import { groupWaits } from '#shared/wait-groups';
import { disguise } from '../base/exact-numbers';
import type { RunOnDisk } from '../runs';
import { describeWaits, reportRun } from '../runs/views/report';
import { WAIT_TOOL } from './tools';

/** What the client is to do about a run that has not given its result, and the call that then collects it. */
type Next = { instruction: string; tool?: string; arguments?: { run_id: string } };

/** It names no command that answers, because the reader is a model and the decision is not its own. */
function nextFor({ id, status, waits, stoppedAtLimit }: Run): Next | undefined {
  const collect = (before: string): Next => ({
    instruction: `${before} call ${WAIT_TOOL.name} with this run_id. Calling the program again would start a second run.`,
    tool: WAIT_TOOL.name,
    arguments: { run_id: id },
  });
  if (status === 'completed' || status === 'cancelled') return undefined;
  if (stoppedAtLimit?.resumable) {
    return collect('Ask the user to raise the spending limit in Repertoire and resume the run. When they have,');
  }
  if (status === 'failed') return undefined;
  if (status === 'interrupted')
    return collect('Ask the user to resume or cancel the run in Repertoire. When they have,');
  if (waits.length > 0 && waits.every(({ kind }) => kind === 'sign_in')) {
    return collect('Ask the user to sign in, under "Needs you" in Repertoire. When they have,');
  }
  if (waits.some(({ kind }) => kind !== 'signal' && kind !== 'timer')) {
    return collect('Ask the user to open "Needs you" in Repertoire. When they have answered,');
  }
  return collect(waits.some(({ kind }) => kind === 'signal') ? 'When the signal has been sent,' : 'Later,');
}

/** Clients show a model either the text or the structured content, so each says all that it has to know. */
export function runResult(run: RunOnDisk, attached: ContentBlock[]): CallToolResult {
  const { id, status, waits, report, unmetGoals, artifacts } = run;
  const { json, text } = reportRun(run);
  const next = nextFor(run);
  const isWaiting = status === 'waiting' || status === 'uncertain';
  const standing = isWaiting
    ? [`Run ${id} has not finished.`, ...groupWaits(waits).map((group) => describeWaits(group, run.askedAbout))]
    : [text];
  const files = artifacts.map(({ path }) => path);
  const stored = [...run.copies.values()].map((file) => `${file.path} (${file.media_type}, ${formatBytes(file.size)})`);
  const asides = [
    ...(run.warnings ?? []).map((warning) => `Warning: ${warning}`),
    ...(unmetGoals ?? []).map(({ reason }) => `A goal was not met: ${reason}`),
    ...(files.length > 0 ? [`Files that the run wrote or attached:\n${files.join('\n')}`] : []),
    ...(run.deleted ? [`Files that its commands deleted:\n${run.deleted.join('\n')}`] : []),
    ...(stored.length > 0 ? [`Files of the result, as they are stored:\n${stored.join('\n')}`] : []),
  ];
  const texts = [[...standing, ...(next ? [next.instruction] : [])].join('\n\n'), ...asides];
  const more = { report, unmet_goals: unmetGoals, next };
  return {
    content: [...texts.map((text): ContentBlock => ({ type: 'text', text })), ...attached],
    structuredContent: disguise({ ...json, ...more }),
    isError: !isWaiting && status !== 'completed',
  };
}

/** A result and not a protocol error, so that the model can read it and correct its call. */
export function failureResult(error: unknown): CallToolResult {
  const { code, message } = toFailureRecord(error);
  return {
    content: [{ type: 'text', text: message }],
    structuredContent: { run_id: null, status: 'rejected', error: message, code, files: [] },
    isError: true,
  };
}
