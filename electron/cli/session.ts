import { toFailureRecord } from '#shared/failure';
import { stringifyJson } from '#shared/json';
import type { Installation } from '../base/installation';
import { dataFolder } from '../base/paths';
import type { Host, HostOptions } from '../host';

export const EXIT = { success: 0, failure: 1, usage: 2, waiting: 3 } as const;

/** A command's answer, in both of its forms. */
export interface Reply {
  json: unknown;
  text: string;
  /** Lines for a reader, which go to stderr so that stdout stays the result alone. */
  aside?: string;
  exit?: number;
}

/** What a command works with. */
export interface Session {
  readonly installation: Installation;
  /** Whether `--json` was given: stdout is then one JSON value and nothing else. */
  readonly json: boolean;
  /** Built on first use, since most of a command's time is loading it, and closed when the command ends. */
  host(options?: Pick<HostOptions, 'resident' | 'env'>): Promise<Host>;
  reply(reply: Reply): void;
  fail(error: unknown, exit?: number): void;
  /** Goes to stderr. */
  progress(text: string): void;
  close(): Promise<void>;
}

export function createSession(installation: Installation, json: boolean): Session {
  let host: Promise<Host> | undefined;
  const session: Session = {
    installation,
    json,
    host(options) {
      host ??= import('../host').then(({ createHost }) =>
        createHost({ home: dataFolder(process.env), resources: installation.resources, ...options }),
      );
      return host;
    },
    reply({ json: value, text, aside, exit = EXIT.success }) {
      process.exitCode = exit;
      const failed = exit === EXIT.failure || exit === EXIT.usage;
      if (json) process.stdout.write(`${stringifyJson(value)}\n`);
      else if (text) (failed ? process.stderr : process.stdout).write(`${text}\n`);
      if (aside && !json) session.progress(aside);
    },
    fail(error, exit = EXIT.failure) {
      const { code, message, trace } = toFailureRecord(error);
      const text = trace ? `${message}\n\n${trace}` : message;
      session.reply({ json: { ok: false, error: text, code }, text, exit });
    },
    progress: (text) => void process.stderr.write(text),
    async close() {
      await (await host?.catch(() => undefined))?.close();
    },
  };
  return session;
}

/** Resolves at Ctrl+C or a request to terminate, for commands that run until then. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    process.once('SIGINT', resolve).once('SIGTERM', resolve);
  });
}
