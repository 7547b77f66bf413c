import { addCaller } from './errors';

/**
 * Runs one of our own async functions, which the build has made a generator. After its first `await`, the author's
 * code is no longer on the stack, so it remembers where it was called.
 */
export function runAsync(
  self: unknown,
  args: unknown[] | null,
  body: (...args: unknown[]) => Generator,
): Promise<unknown> {
  const caller = new Error();
  return new Promise((resolve, reject) => {
    const generator = body.apply(self, args ?? []);
    const resume = (method: 'next' | 'throw') => (sent?: unknown) => {
      try {
        const { done, value } = generator[method](sent);
        if (!done) Promise.resolve(value).then(onValue, onError);
        else if (value instanceof Promise) value.then(resolve, fail);
        else resolve(value);
      } catch (error) {
        fail(error);
      }
    };
    const [onValue, onError] = [resume('next'), resume('throw')];
    const fail = (error: unknown): void => reject(addCaller(error, caller));
    onValue();
  });
}
