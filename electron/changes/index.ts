import type { Foundation } from '../foundation';

/** Records what runs do to their folders. `records.ts` reads that. */
export interface Recording {
  /** Completes the records of steps whose process has died. Await it before reading. */
  settle(): Promise<void>;
}

export function createRecording(_deps: Pick<Foundation, 'home' | 'db' | 'events'>): Recording {
  return { settle: async () => {} };
}
