// A trial changes nothing outside its own copy of the folder, and nobody attends it. What would do either stops it.
import { Failure } from '#shared/failure';
import { MCP_PREFIX } from '#shared/tools/declarations';
import type { ReadyEffect } from './ports';
import type { Outcome, StepWait, Terms } from './records';

const STOPPED = 'trial_stopped';

const stoppedAt = (label: string, why: string): Failure =>
  new Failure(STOPPED, `The trial stopped at "${label}": ${why}`);

/** The program is not told, since an agent would try another way. The whole trial fails. */
export const stopsTrial = ({ trial }: Terms, { error }: Pick<Outcome, 'error'>): boolean =>
  trial !== undefined && error?.code === STOPPED;

/** Preparing such a call would already start its server. */
export function refuseMcpCall(label: string, tool: string): void {
  if (tool !== 'mcp_call' && !tool.startsWith(MCP_PREFIX)) return;
  throw stoppedAt(label, 'a trial calls no MCP server, and this call was not recorded.');
}

export function refuseOutsideEffect(label: string, { need, repeatable }: ReadyEffect): void {
  if (repeatable || need?.ability !== 'network') return;
  throw stoppedAt(label, 'it would change something outside, and this call was not recorded.');
}

function objectionTo(wait: StepWait): string | undefined {
  switch (wait.kind) {
    case 'timer':
      return undefined;
    case 'question':
      return `it asks "${wait.question.prompt}", and no answer was recorded.`;
    case 'signal':
      return `it waits for the signal "${wait.type}", and none was recorded.`;
    case 'consent':
      if (wait.cap) return wait.preview.text;
      return wait.need?.exact
        ? `"${wait.preview.title}" needs a person's consent.`
        : `it needs the ${wait.ability} ability, which this trial was not allowed.`;
    default:
      return wait.reason;
  }
}

export function refuseWait(label: string, wait: StepWait): void {
  const objection = objectionTo(wait);
  if (objection) throw stoppedAt(label, objection);
}
