import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import spawn from 'cross-spawn';
import { isJsonObject } from '#shared/json';
import { endTree } from '../../base/end-tree';
import { disguiseText, revealText } from '../../base/exact-numbers';
import { findExecutable, searchPath } from '../../base/executables';
import { capture } from '../commands/output';
import { inPlaceOfReply, replyLines, UNREADABLE } from './replies';

const PRINTED_BYTES = 8192;
/** How long a process has to end before it is asked more firmly, and its pipes to empty once it has. */
const GRACE_MS = 1_000;

export interface StdioTransport extends Transport {
  /** How the process ended, once it has. */
  ending(): string | undefined;
  /** Its stderr, with whatever it wrote to stdout that was no message. */
  printed(): string;
}

function parseMessage(text: string): JSONRPCMessage | undefined {
  try {
    const value = JSON.parse(disguiseText(text));
    const { data } = JSONRPCMessageSchema.safeParse(value);
    if (data || !isJsonObject(value) || !value.jsonrpc || value.method || typeof value.id !== 'number') return data;
    return inPlaceOfReply(value.id, UNREADABLE, 'does not follow the protocol');
  } catch {
    return undefined;
  }
}

function locate(command: string, env: NodeJS.ProcessEnv): string {
  const isPath = /[\\/]/.test(command);
  const found = findExecutable(isPath ? resolve(homedir(), command) : command, env);
  if (found) return found;
  if (isPath) throw new Error(`${command} is not a program that can be run.`);
  throw new Error(`${command} was not found. The PATH searched: ${searchPath(env)}`);
}

/** The SDK's own transport ends the server at a long reply, rounds large numbers, and keeps no exit status. */
export function stdioTransport(command: string, args: string[], env: NodeJS.ProcessEnv): StdioTransport {
  const printed = capture(PRINTED_BYTES);
  let child: ChildProcessWithoutNullStreams | undefined;
  let closed: Promise<unknown> | undefined;

  function receive(line: string): void {
    // A banner or a progress bar that lacks its line break stands in front of the next message.
    const start = Math.max(line.search(/\{\s*"(jsonrpc|id|result|error|method)"/), 0);
    const whole = parseMessage(line);
    const message = whole ?? (start > 0 ? parseMessage(line.slice(start)) : undefined);
    if (!whole) printed.add(Buffer.from(message ? `${line.slice(0, start)}\n` : line));
    if (message) transport.onmessage?.(message);
  }

  const transport: StdioTransport = {
    async start() {
      // In a group of its own, since `npx` passes no signal on to the server that it starts.
      const options = { env, cwd: homedir(), windowsHide: true, detached: process.platform !== 'win32' };
      child = spawn(locate(command, env), args, options) as ChildProcessWithoutNullStreams;
      const { stdin, stdout, stderr } = child;
      const lines = replyLines();
      stdout.on('data', (chunk) => lines(chunk).forEach(receive)).on('end', () => lines().forEach(receive));
      stderr.on('data', printed.add);
      // A write fails when the process has ended, which is reported by itself.
      stdin.on('error', () => {});
      child.on('error', (error) => transport.onerror?.(error));
      // Something that it started may live on and hold the pipes open.
      child.once('exit', () => setTimeout(() => [stdout.destroy(), stderr.destroy()], GRACE_MS).unref());
      closed = new Promise((done) => child?.once('close', done)).then(() => transport.onclose?.());
      await once(child, 'spawn');
    },
    async send(message) {
      child?.stdin.write(`${revealText(JSON.stringify(message))}\n`);
    },
    async close() {
      const running = child;
      if (!running) return;
      running.stdin.end();
      const timers = [setTimeout(endTree, GRACE_MS, running, 'SIGTERM'), setTimeout(endTree, 3 * GRACE_MS, running)];
      await closed;
      timers.forEach(clearTimeout);
    },
    ending() {
      if (child?.pid === undefined) return undefined;
      if (child.signalCode) return `It was ended by ${child.signalCode}.`;
      return child.exitCode === null ? undefined : `It exited with status ${child.exitCode}.`;
    },
    printed: () => stripVTControlCharacters(printed.text()).trim(),
  };
  return transport;
}
