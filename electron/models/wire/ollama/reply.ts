import { randomUUID } from 'node:crypto';
import { lineDisguiser, revealText } from '../../../base/exact-numbers';

/** One line of a reply from `/api/chat`. */
type Line = {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: object } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
  error?: string;
};

/** Turns Ollama's lines of JSON into the events of a chat completion. */
export function toCompletionEvents(): TransformStream<Uint8Array, Uint8Array> {
  const wholeLines = lineDisguiser();
  let calls = 0;

  function toEvent({ message = {}, done, done_reason, prompt_eval_count, eval_count, error }: Line): object {
    if (error) return { error: { message: error } };
    const tool_calls = message.tool_calls?.map(({ id = `call_${randomUUID()}`, function: call }) => ({
      index: calls++,
      id,
      function: { name: call.name, arguments: revealText(JSON.stringify(call.arguments ?? {})) },
    }));
    const delta = { content: message.content, reasoning_content: message.thinking, tool_calls };
    if (!done) return { choices: [{ delta }] };
    return {
      choices: [{ delta, finish_reason: done_reason === 'stop' && calls > 0 ? 'tool_calls' : done_reason }],
      usage: { prompt_tokens: prompt_eval_count, completion_tokens: eval_count },
    };
  }

  function translate(chunk: Uint8Array | undefined, output: TransformStreamDefaultController<Uint8Array>): void {
    for (const line of wholeLines(chunk).toString().split('\n')) {
      if (line.trim()) output.enqueue(Buffer.from(`data: ${JSON.stringify(toEvent(JSON.parse(line)))}\n\n`));
    }
  }

  return new TransformStream({ transform: translate, flush: (output) => translate(undefined, output) });
}
