import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import { Failure, isFailure } from '#shared/failure';
import type { PythonPort } from '#shared/formats/python/port';
import { type Json, nestsDeeperThan, parseJson, stringifyJson } from '#shared/json';
import { inMiB, LIMITS } from '#shared/limits';
import { SETTINGS } from '../sandbox/caps';
import type { Overrun } from '../sandbox/sandbox';
import { appendOutput, type Launch, MEMORY_BYTES } from './launch';

/** How long a cancelled program may spend in its `finally` blocks. */
const CANCEL_GRACE_MS = 2_000;
/** After this long, a program that has made no call is taken to be at its own work. */
const STARTUP_MS = 500;
const ENVELOPE_BYTES = 1024;
const NEWLINE = 0x0a;
const STOPPED = `Python stopped before the program finished. It may have used more than its ${inMiB(MEMORY_BYTES)} of memory.`;

function overran({ cap, limit }: Overrun): string {
  const [amount, setting] =
    cap === 'memoryBytes' ? [`${inMiB(limit)} of memory`, SETTINGS.memory] : [`${limit} ${cap}`, SETTINGS.processes];
  return `Python was stopped at this machine's limit of ${amount}. To allow more, raise ${setting}.`;
}

/** Python is busy until its first call. Hundreds that start at once would leave the host no processor. */
function staggered(launch: Launch): Launch {
  const starting = pLimit(availableParallelism());
  return (bundle, options) =>
    new Promise((resolve, reject) => {
      const startUp = async (): Promise<unknown> => {
        const launched = await launch(bundle, options);
        resolve(launched);
        const firstCall = once(launched.child.stdout, 'readable', { signal: AbortSignal.timeout(STARTUP_MS) });
        return Promise.race([firstCall, launched.ended]);
      };
      starting(startUp).catch(reject);
    });
}

/** The program's side moves stdin and stdout to private descriptors, so everything that it prints comes on stderr. */
export function createStarter(launchAtOnce: Launch): PythonPort['start'] {
  const launch = staggered(launchAtOnce);
  return async (bundle, { signal, unconfined }) => {
    const stop = new AbortController();
    const options = { script: 'run_program.py', signal: AbortSignal.any([signal, stop.signal]), unconfined };
    const { child, ended, tidy } = await launch(bundle, options);
    let printed = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      printed = appendOutput(printed, text);
    });
    // Writing to a process that has ended is reported by `receive`.
    child.stdin.on('error', () => {});
    const lines = boundedLines(child.stdout);
    let fault = new Failure('python_stopped', STOPPED);
    const send = (message: Json): void => void child.stdin.write(`${stringifyJson(message)}\n`);

    async function close(): Promise<string> {
      stop.abort();
      child.stdout.destroy();
      await ended;
      return tidy(printed);
    }

    return {
      send,
      close,
      async receive() {
        try {
          const line = await lines.next();
          if (!line.done) return parseMessage(line.value);
        } catch (error) {
          // Any other error is a killed process resetting its pipe.
          if (isFailure(error)) fault = error;
        }
        await close();
        throw child.overrun ? new Failure('python_stopped', overran(child.overrun)) : fault;
      },
      cancel() {
        send({ type: 'cancel' });
        setTimeout(() => stop.abort(), CANCEL_GRACE_MS).unref();
      },
    };
  };
}

async function* boundedLines(stream: Readable): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (let chunk of stream as AsyncIterable<Buffer>) {
    while (chunk.length > 0) {
      const end = chunk.indexOf(NEWLINE) + 1;
      const part = chunk.subarray(0, end || undefined);
      chunk = chunk.subarray(part.length);
      parts.push(part);
      size += part.length;
      if (size > LIMITS.valueBytes + ENVELOPE_BYTES) {
        throw new Failure('too_large', `The program produced a value over the limit of ${inMiB(LIMITS.valueBytes)}.`);
      }
      if (end === 0) continue;
      yield Buffer.concat(parts).toString();
      [parts, size] = [[], 0];
    }
  }
}

function parseMessage(line: string): Json {
  let message: Json;
  try {
    message = parseJson(line);
  } catch (error) {
    if (isFailure(error)) throw error;
    throw new Failure(
      'protocol_error',
      'The program wrote to the channel that is reserved for its calls to Repertoire.',
    );
  }
  // The message itself is one level.
  if (!nestsDeeperThan(message, LIMITS.nesting + 1)) return message;
  throw new Failure('too_deep', `The program produced a value that nests more than ${LIMITS.nesting} deep.`);
}
