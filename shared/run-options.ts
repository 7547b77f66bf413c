import { z } from 'zod';

/** What whoever starts a run may turn on for it and its children. A request, a trigger and a tool all get these whole. */
export const runOptions = z.object({
  /** Use the default model wherever the program names one that is not connected. */
  useDefaultModel: z.boolean().optional(),
  /** Consent to run with no sandbox, on a system that has none. */
  unconfined: z.boolean().optional(),
});

export type RunOptions = z.infer<typeof runOptions>;

/** The options alone, out of anything that carries them. */
export const runOptionsOf = (carrier: RunOptions): RunOptions => runOptions.parse(carrier);
