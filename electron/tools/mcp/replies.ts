// What both transports do to a server's replies, so that no request waits for one that cannot come.
import type { JSONRPCErrorResponse } from '@modelcontextprotocol/sdk/types.js';
import { inMiB, LIMITS } from '#shared/limits';

/** A reply often holds its result twice, as text and as structured content, and escapes it. */
export const MOST_REPLY_BYTES = 4 * LIMITS.valueBytes;

/** Codes for the errors that a transport gives in a reply's place. They lie outside the range that JSON-RPC reserves. */
export const UNREADABLE = -39_001;
export const BROKEN_OFF = -39_002;

export const inPlaceOfReply = (id: number, code: number, message: string): JSONRPCErrorResponse => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
});

const NEWLINE = 0x0a;
const EDGE_BYTES = 256;
/** The id stands before the result or after it. Either way, no value can hold what these match. */
const ID_FIRST = /^(?:data:)?\s*\{\s*(?:"jsonrpc":\s*"2\.0",\s*)?"id":\s*(\d+)\s*,(?!.*"method")/;
const ID_LAST = /[^\\]"id":\s*(\d+)\s*(?:,\s*"jsonrpc":\s*"2\.0"\s*)?\}\s*$/;

function standIn(head: string, tail: string, mostBytes: number): string {
  const id = (ID_FIRST.exec(head) ?? ID_LAST.exec(tail))?.[1];
  if (id === undefined) return '\n';
  const error = inPlaceOfReply(Number(id), UNREADABLE, `is larger than the limit of ${inMiB(mostBytes)}`);
  return `${head.startsWith('data:') ? 'data: ' : ''}${JSON.stringify(error)}\n`;
}

/**
 * Splits a stream into lines, which keep their endings. The function takes each chunk, and nothing at the end. A line
 * past the limit is not held: an error for the request that it answered takes its place, and the stream goes on.
 */
export function replyLines(mostBytes = MOST_REPLY_BYTES): (chunk?: Uint8Array) => string[] {
  let held: Uint8Array[] = [];
  let bytes = 0;
  let headOfDropped: string | undefined;

  function hold(piece: Uint8Array): void {
    held.push(piece);
    bytes += piece.length;
    if (bytes <= mostBytes) return;
    const all = Buffer.concat(held);
    headOfDropped ??= all.toString('utf8', 0, EDGE_BYTES);
    held = [Buffer.from(all.subarray(-EDGE_BYTES))];
  }

  function release(): string {
    const text = Buffer.concat(held).toString();
    const line = headOfDropped === undefined ? text : standIn(headOfDropped, text, mostBytes);
    [held, bytes, headOfDropped] = [[], 0, undefined];
    return line;
  }

  return (chunk) => {
    if (!chunk) return bytes > 0 ? [release()] : [];
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, start) + 1) {
      hold(chunk.subarray(start, end));
      lines.push(release());
      start = end;
    }
    hold(chunk.subarray(start));
    return lines;
  };
}
