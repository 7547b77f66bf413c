import { z } from 'zod';
import { returns } from './procedure';

export type Source = {
  id: string;
  label: string;
  /** The checkout's folder. */
  path: string;
  /** The folder is gone; `relocate` mends it. */
  missing: boolean;
  programCount: number;
};

const programIds = z.object({ programIds: z.array(z.string()) });

export const sources = {
  list: returns<Source[]>(),
  /** Resolves once the checkout's programs are in the catalog. It authorizes none of them. */
  bind: returns<Source>().input(z.object({ path: z.string() })),
  unbind: returns<void>().input(z.object({ id: z.string() })),
  relocate: returns<Source>().input(z.object({ id: z.string(), path: z.string() })),
  authorize: returns<void>().input(programIds),
  revoke: returns<void>().input(programIds),
};
