/**
 * Makes writes under one key take turns, so that the last value given is the last one stored. A value that is
 * overtaken while it waits is never sent. Each call settles with the last write of its burst.
 */
export function latestWriter<Value>(
  write: (key: string, value: Value) => Promise<unknown>,
): (key: string, value: Value) => Promise<void> {
  const waiting = new Map<string, Value>();
  const bursts = new Map<string, Promise<void>>();

  async function drain(key: string): Promise<void> {
    try {
      while (waiting.has(key)) {
        const value = waiting.get(key) as Value;
        waiting.delete(key);
        await write(key, value).catch((error: unknown) => {
          if (!waiting.has(key)) throw error;
        });
      }
    } finally {
      bursts.delete(key);
    }
  }

  return (key, value) => {
    waiting.set(key, value);
    const burst = bursts.get(key) ?? drain(key);
    bursts.set(key, burst);
    return burst;
  };
}
