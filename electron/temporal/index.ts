import type { engines } from '#shared/contract/engines';
import type { Service } from '#shared/contract/procedure';
import type { Foundation } from '../foundation';

export interface Engines extends Service<typeof engines> {
  close(): Promise<void>;
}

export function createEngines(_deps: Foundation): Engines {
  return { close: async () => {} };
}
