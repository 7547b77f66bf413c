import type { ModelReply, ModelRequest } from '#shared/agents/request';
import { addUsage, NO_USAGE } from '#shared/agents/usage';
import { Failure, isFailure } from '#shared/failure';
import { systemText } from '../wire/messages';
import { joinReasoning, type Said } from './reasoning';
import type { Show } from './transcriber';

const MOST_CONTINUATIONS = 3;
const SEAM_CHARACTERS = 60;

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

/** Asks until the reply is whole, or fails. No part of a reply is ever passed off as all of it. */
export async function wholeReply(
  model: string,
  request: ModelRequest,
  ask: AskForPiece,
  show: Show,
): Promise<ModelReply> {
  let sofar: Said = { text: '', reasoning: '' };
  let usage = NO_USAGE;
  let [continuations, advised] = [0, false];
  let next = request;

  function tooLong(): Failure {
    const remedy = 'Ask for less at a time, or use a model with a higher limit.';
    const message = `${model} reached its output limit, and did not finish its reply when asked to go on. ${remedy}`;
    return new Failure('truncated', message, { trace: sofar.text });
  }

  for (;;) {
    const before = sofar;
    const { cutOff, ...piece } = await ask(next, (text, reasoning) =>
      show(splice(before.text, text) ?? before.text, joinReasoning(before.reasoning, reasoning)),
    ).catch((error) => {
      throw before.text && isFailure(error, 'model_rejected') ? tooLong() : error;
    });
    usage = addUsage(usage, piece.usage);
    const text = splice(before.text, piece.text) ?? (piece.toolCalls || cutOff === 'call' ? piece.text : undefined);
    if (text === undefined) throw tooLong();
    sofar = { text, reasoning: joinReasoning(before.reasoning, piece.reasoning ?? '') };

    const setback = setbackOf({ ...piece, text, cutOff });
    if (setback) {
      const { code, cause, advice } = SETBACKS[setback];
      if (advised)
        throw new Failure(code, `${model} ${cause}, or use another model.`, { trace: sofar.reasoning || undefined });
      advised = true;
      next = followUp(request, text.trim() || '(no reply)', advice);
      sofar = { ...sofar, text: '' };
    } else if (cutOff) {
      if (text.length <= before.text.length || ++continuations > MOST_CONTINUATIONS) throw tooLong();
      next = continuation(request, text);
    } else return { ...piece, text, usage, ...(sofar.reasoning && { reasoning: sofar.reasoning }) };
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

/** The end of a text, with no half of a character at its start. */
const seamOf = (text: string): string =>
  text
    .trimEnd()
    .slice(-SEAM_CHARACTERS)
    .replace(/^[\udc00-\udfff]/, '')
    .trimStart();

/**
 * Joins two parts where they overlap. Without an overlap nobody can tell whether "12" and "5 pears" mean 125 pears,
 * so there is no result. A model that begins again replaces what it had written.
 */
function splice(text: string, more: string): string | undefined {
  if (!text) return more;
  const [first, second, seam] = [text.trimEnd(), more.trimStart(), seamOf(text)];
  const start = second.indexOf(seam);
  const overlap = second.slice(0, start + seam.length);
  if (start >= 0 && first.endsWith(overlap)) return first + second.slice(overlap.length);
  return second.startsWith(first.trimStart().slice(0, SEAM_CHARACTERS)) ? more : undefined;
}
