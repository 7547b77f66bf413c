import type { LanguageModelMiddleware } from 'ai';
import { Failure } from '#shared/failure';
import { inMiB } from '#shared/limits';

const MiB = 1024 * 1024;
const NEWLINE = 0x0a;

/** Each is several times what the longest reply of any model needs. */
export const REPLY_LIMITS = {
  /** Text, reasoning and the arguments of tool calls together. */
  characters: 4_000_000,
  /** Every token comes wrapped in an event of some hundred bytes. */
  streamBytes: 256 * MiB,
  lineBytes: 16 * MiB,
  errorBytes: 1 * MiB,
} as const;

const tooLarge = (what: string): Failure =>
  new Failure('model_reply_too_large', `${what}, so it was stopped. The model or its server may be stuck in a loop.`);

/** A `fetch` that hangs up on a response that does not end. */
export function cappingResponses(send: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await send(url, init);
    if (!response.body) return response;
    const [subject, most] = response.ok
      ? ["The model's reply", REPLY_LIMITS.streamBytes]
      : [`The server's error (HTTP ${response.status})`, REPLY_LIMITS.errorBytes];
    let [bytes, lineBytes] = [0, 0];
    const counting = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        const lineEnd = chunk.lastIndexOf(NEWLINE);
        bytes += chunk.length;
        lineBytes = lineEnd < 0 ? lineBytes + chunk.length : chunk.length - lineEnd - 1;
        if (bytes > most) throw tooLarge(`${subject} passed the limit of ${inMiB(most)}`);
        if (lineBytes > REPLY_LIMITS.lineBytes) {
          throw tooLarge(`One line of the model's reply passed the limit of ${inMiB(REPLY_LIMITS.lineBytes)}`);
        }
        output.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counting), response);
  };
}

/** Ends a reply that says too much, long before its stream has that many bytes. */
export const cappedReply: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  async wrapStream({ doStream }) {
    const { stream, ...rest } = await doStream();
    let characters = 0;
    const capped: typeof stream = stream.pipeThrough(
      new TransformStream({
        transform(part, output) {
          if ('delta' in part) characters += part.delta.length;
          if (characters <= REPLY_LIMITS.characters) return output.enqueue(part);
          throw tooLarge(
            `The model's reply passed the limit of ${REPLY_LIMITS.characters.toLocaleString('en')} characters`,
          );
        },
      }),
    );
    return { ...rest, stream: capped };
  },
};
