import { setImmediate } from 'node:timers/promises';

/** A remote method whose calls stay open until the test answers them, in whatever order it likes. */
export function heldCalls() {
  const calls: { input: unknown; resolve(value: unknown): void; reject(error: unknown): void }[] = [];
  const method = (input?: unknown) => new Promise<never>((resolve, reject) => calls.push({ input, resolve, reject }));
  return Object.assign(method, {
    inputs: () => calls.map(({ input }) => input),
    /** Resolves once everything that waited for this answer has run. */
    answer(position: number, value?: unknown) {
      calls[position].resolve(value);
      return setImmediate();
    },
    fail(position: number, message: string) {
      calls[position].reject(new Error(message));
      return setImmediate();
    },
  });
}
