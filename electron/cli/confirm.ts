import { createInterface } from 'node:readline/promises';

/** Asks the person at the terminal. Anything but a yes is a no, and so is having no terminal. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  terminal.on('close', () => closed.abort());
  const typed = await terminal.question(`${question} [y/N] `, { signal: closed.signal }).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(typed.trim());
}
