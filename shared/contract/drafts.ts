import { z } from 'zod';
import type { Json } from '../json';
import { json, returns } from './procedure';

const draft = z.object({ key: z.string().min(1) });

/** What a person has typed and not yet submitted. A key of the form `run:RUN_ID:name` goes with its run. */
export const drafts = {
  /** Null when there is none. */
  read: returns<Json>().input(draft),
  /** Null drops the draft. One that holds a secret is not kept, and the answer is false. */
  keep: returns<boolean>().input(draft.extend({ value: json })),
};
