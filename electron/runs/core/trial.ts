// A trial changes nothing outside its own copy of the folder, and nobody attends it. What would do either stops it.
import type { Ability } from '#shared/abilities';
import { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import { MCP_PREFIX, toolDeclaration } from '#shared/tools/declarations';
import type { ReadyEffect } from './ports';
import type { Outcome, StepWait, Terms } from './records';

const STOPPED = 'trial_stopped';

const stoppedAt = (label: string, why: string, data?: Json): Failure =>
  new Failure(STOPPED, `The trial stopped at "${label}": ${why}`, { data });

/** The program is not told, since an agent would try another way. The whole trial fails. */
export const stopsTrial = ({ trial }: Terms, { error }: Pick<Outcome, 'error'>): boolean =>
  trial !== undefined && error?.code === STOPPED;

export const isChanging = (ability?: Ability | null): boolean => ability === 'write' || ability === 'command';

/** Before the call is prepared, which would fail in another way where its server is not set up. */
export function refuseMcpCall(label: string, tool: string): void {
  if (tool !== 'mcp_call' && !tool.startsWith(MCP_PREFIX)) return;
  throw stoppedAt(label, 'a trial calls no MCP server, and this call was not recorded.');
}

/** Only the tools for files and commands may change anything. Publishing is safe to repeat, and is a change all the same. */
export function refuseOutsideEffect(label: string, tool: string, { need, repeatable }: ReadyEffect): void {
  const onlyReads = repeatable && !isChanging(need?.ability);
  if (onlyReads || isChanging(toolDeclaration(tool)?.ability)) return;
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
  const cap = wait.kind === 'consent' ? wait.cap : undefined;
  if (objection) throw stoppedAt(label, objection, cap && { cap });
}
