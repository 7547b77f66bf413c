import { PassThrough, Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { LIMITS } from '#shared/limits';
import { lineDisguiser, revealText } from '../base/exact-numbers';

/** Room for an input just past the limit, so that it is refused by name instead of ending the connection. */
const MOST_MESSAGE_BYTES = 2 * LIMITS.valueBytes;

/** This process's stdin and stdout, with large numbers disguised inside the SDK and exact on the wire. */
export function openTransport(): StdioServerTransport {
  const input = new PassThrough();
  const output = new Writable({
    decodeStrings: false,
    write: (message: string, _encoding, done) => void process.stdout.write(revealText(message), () => done()),
  });
  // A disguise is longer than its number, so the limit is checked before it is put on.
  const transport = new StdioServerTransport(input, output, { maxBufferSize: Infinity });
  const disguised = lineDisguiser(MOST_MESSAGE_BYTES);

  function pass(chunk: Buffer): void {
    try {
      input.write(disguised(chunk));
    } catch (error) {
      transport.onerror?.(error as Error);
      void transport.close();
    }
  }
  // The transport reads `input` from its start, and pauses it when it closes.
  input.once('resume', () => process.stdin.on('data', pass));
  input.once('pause', () => process.stdin.off('data', pass).pause());
  return transport;
}
