// The SDKs for MCP and for models call JSON.parse and JSON.stringify themselves, which round a large integer or throw
// on it. So such a number passes through them disguised as a string, and has its digits on either side of them.
import { randomUUID } from 'node:crypto';
import { isFailure } from '#shared/failure';
import { type Json, parseComputedJson, replaceInexactNumbers, stringifyJson } from '#shared/json';

/** Random, so that no real string is taken for a number. */
const MARK = randomUUID();
/** Its quotes are escaped where JSON text lies inside a string, as the arguments of a tool call do. */
const DISGUISED = new RegExp(String.raw`(\\?")${MARK}([\d.eE+-]+)\1`, 'g');
const NEWLINE = 0x0a;
/** The fields of an event stream, other than `data`, hold no JSON. */
const EVENT_FIELD = /^(id|event|retry)?:/;

export const disguiseText = (json: string): string => replaceInexactNumbers(json, (written) => `"${MARK}${written}"`);

/** A mark that is left over is in a sentence, where an SDK has put a schema's bounds into words. */
export const revealText = (json: string): string => json.replace(DISGUISED, '$2').replaceAll(MARK, '');

/** A value to hand to an SDK. */
export const disguise = <Value>(value: Value): Value => JSON.parse(disguiseText(stringifyJson(value)));

/** A value from an SDK. If it holds a number that is too large to keep, it stays JSON text, which loses nothing. */
export function reveal(value: unknown): Json {
  const text = revealText(JSON.stringify(value ?? null));
  try {
    return parseComputedJson(text);
  } catch (error) {
    if (isFailure(error)) return text;
    throw error;
  }
}

/**
 * Disguises the numbers in a stream of JSON, JSON lines or events. The function takes each chunk, and nothing at the
 * end, and gives the lines that are complete. No JSON string spans lines, so each can be read alone.
 */
export function lineDisguiser(mostBytes = Infinity): (chunk?: Uint8Array) => Buffer {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  return (chunk) => {
    const end = chunk ? chunk.lastIndexOf(NEWLINE) + 1 : 0;
    if (chunk && end === 0) {
      held.push(chunk);
      heldBytes += chunk.length;
      if (heldBytes > mostBytes) throw new Error(`A message is longer than the limit of ${mostBytes} bytes.`);
      return Buffer.alloc(0);
    }
    const lines = Buffer.concat(chunk ? [...held, chunk.subarray(0, end)] : held)
      .toString()
      .split('\n');
    held = chunk ? [chunk.subarray(end)] : [];
    heldBytes = held[0]?.length ?? 0;
    return Buffer.from(lines.map((line) => (EVENT_FIELD.test(line) ? line : disguiseText(line))).join('\n'));
  };
}

/** A `fetch` for an SDK, whose requests have their numbers revealed. */
export function revealingRequests(send: typeof fetch): typeof fetch {
  return (url, init) => send(url, typeof init?.body === 'string' ? { ...init, body: revealText(init.body) } : init);
}

/** A `fetch` for an SDK, whose successful responses have their numbers disguised. */
export function disguisingResponses(send: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await send(url, init);
    if (!response.ok || !response.body) return response;
    const disguised = lineDisguiser();
    const lines = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output) => output.enqueue(disguised(chunk)),
      flush: (output) => output.enqueue(disguised()),
    });
    return new Response(response.body.pipeThrough(lines), response);
  };
}
