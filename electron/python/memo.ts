import { readFileSync, statSync, writeFileSync } from 'node:fs';

/** An answer that takes a Python process to find, kept for this process and the next. */
export interface Memo<Value> {
  /** Gives nothing when there is none, or it may be out of date. */
  recall(): Value | undefined;
  keep(value: Value): Value;
}

/** The answer holds while `question` is the same, and the files that it rests on are unchanged. */
export function createMemo<Value>(file: string, question: unknown, restsOn: (value: Value) => string[]): Memo<Value> {
  const stampOf = (value: Value): string =>
    JSON.stringify([question, restsOn(value).map((path) => statSync(path).mtimeMs)]);
  // A memo that is absent, torn or unwritable only costs finding the answer again.
  return {
    recall() {
      try {
        const { stamp, value } = JSON.parse(readFileSync(file, 'utf8'));
        return stamp === stampOf(value) ? value : undefined;
      } catch {
        return undefined;
      }
    },
    keep(value) {
      try {
        writeFileSync(file, JSON.stringify({ stamp: stampOf(value), value }));
      } catch {}
      return value;
    },
  };
}
