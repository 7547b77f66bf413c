export interface Slots {
  take<Result>(work: () => Promise<Result>): Promise<Result>;
  isIdle(): boolean;
}

/** Lets `width` pieces of work run at once, in the order of their arrival. */
export function createSlots(width: number): Slots {
  const waiting: (() => void)[] = [];
  let busy = 0;
  return {
    isIdle: () => busy === 0,
    async take(work) {
      if (busy < width) busy++;
      else await new Promise<void>((proceed) => waiting.push(proceed));
      try {
        return await work();
      } finally {
        const next = waiting.shift();
        if (next) next();
        else busy--;
      }
    },
  };
}
