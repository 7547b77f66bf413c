import type { ModelReply, ModelRequest } from '#shared/agents/request';
import { addUsage, NO_USAGE } from '#shared/agents/usage';
import { Failure, isFailure } from '#shared/failure';
import { systemText } from '../wire/messages';
import { isClosedJson, joinReasoning, type Said } from './reasoning';
import { seamOf, splice } from './splice';
import type { Show } from './transcriber';

const MOST_CONTINUATIONS = 3;

/** The reply to one HTTP request. `cutOff` says what the model was writing when it reached its output limit. */
export type Piece = ModelReply & { cutOff?: 'text' | 'call' };

export type AskForPiece = (request: ModelRequest, onText: Show) => Promise<Piece>;

/** A reply that holds nothing to go on from is asked for once more, with the `advice`. */
const SETBACKS = {
  call: {
    code: 'truncated',
    advice: 'You reached your output limit in a tool call, so no call was made. Do the work in smaller calls.',
    cause: 'reached its output limit in a tool call, so the call was not made. Give it smaller pieces of work',
  },
  limit: {
    code: 'truncated',
    advice: 'You reached your output limit before your answer began. Reason briefly, and answer.',
    cause: 'reached its output limit before its answer began. Lower the effort',
  },
  silence: {
    code: 'no_answer',
    advice: 'Your reply held only reasoning. Give your answer now.',
    cause: 'gave only reasoning, and no answer. Reword the task',
  },
};

const WHOLE_JSON =
  'Your reply was cut off at your output limit. Give all of the JSON again, compactly, and nothing else.';

/** Asks until the reply is whole, or fails. No part of a reply is ever passed off as all of it. */
export async function wholeReply(
  model: string,
  request: ModelRequest,
  ask: AskForPiece,
  show: Show,
): Promise<ModelReply> {
  let sofar: Said = { text: '', reasoning: '' };
  let usage = NO_USAGE;
  let [continuations, advised, beganWithReasoning] = [0, false, false];
  let next = request;

  function tooLong(): Failure {
    const remedy = 'Ask for less at a time, or use a model with a higher limit.';
    const message = `${model} reached its output limit, and did not finish its reply when asked to go on. ${remedy}`;
    return new Failure('truncated', message, { trace: sofar.text });
  }

  function beginAgain(advice: string): void {
    advised = true;
    next = followUp(request, sofar.text.trim() || '(no reply)', advice);
    sofar = { ...sofar, text: '' };
  }

  for (;;) {
    const before = sofar;
    const { cutOff, ...piece } = await ask(next, (text, reasoning) =>
      show(splice(before.text, text) ?? before.text, joinReasoning(before.reasoning, reasoning)),
    ).catch((error) => {
      throw before.text && isFailure(error, 'model_rejected') ? tooLong() : error;
    });
    usage = addUsage(usage, piece.usage);
    if (!before.text) beganWithReasoning = Boolean(piece.reasoning);
    // Reasoning that a chat template opened has no mark until its end, so the part that was cut off may be just that.
    const joined = piece.reasoning && !beganWithReasoning ? undefined : splice(before.text, piece.text);
    const text = joined ?? (piece.toolCalls || cutOff === 'call' ? piece.text : undefined);
    if (text === undefined) throw tooLong();
    sofar = { text, reasoning: joinReasoning(before.reasoning, piece.reasoning ?? '') };

    const setback = setbackOf({ ...piece, text, cutOff });
    const wantsJson = request.schema !== undefined;
    if (setback) {
      const { code, cause, advice } = SETBACKS[setback];
      if (advised)
        throw new Failure(code, `${model} ${cause}, or use another model.`, { trace: sofar.reasoning || undefined });
      beginAgain(advice);
    } else if (!cutOff || (wantsJson && isClosedJson(text))) {
      return { ...piece, text, usage, ...(sofar.reasoning && { reasoning: sofar.reasoning }) };
    } else if (wantsJson && !advised) beginAgain(WHOLE_JSON);
    else if (++continuations > MOST_CONTINUATIONS) throw tooLong();
    else next = continuation(request, text);
  }
}

function setbackOf({ text, toolCalls, reasoning, cutOff }: Piece): keyof typeof SETBACKS | undefined {
  if (cutOff === 'call') return 'call';
  if (text.trim() || toolCalls) return undefined;
  if (cutOff) return 'limit';
  return reasoning ? 'silence' : undefined;
}

function followUp(request: ModelRequest, text: string, content: string): ModelRequest {
  return { ...request, messages: [...request.messages, { role: 'assistant', text }, { role: 'user', content }] };
}

/** The schema is no longer enforced, since that would have the model begin a new JSON value. */
function continuation(request: ModelRequest, text: string): ModelRequest {
  const advice =
    'Your reply was cut off at your output limit. Write the rest of it, with no introduction and no new code fence. ' +
    `So that the parts can be joined, begin by repeating its last characters exactly:\n${seamOf(text)}`;
  return followUp({ ...request, system: systemText(request), schema: undefined }, text, advice);
}
