import type { Check } from '#shared/contract/system';
import type { Foundation } from '../foundation';
import type { Sandbox } from '../sandbox/sandbox';

export interface Python {
  /** The interpreter, and the folders that a sandbox must show for it to start. */
  interpreter(): Promise<{ executable: string; readable: string[] }>;
  /** Python 3.11+ and pytest. */
  checks(): Promise<Check[]>;
}

export function createPython(_deps: Pick<Foundation, 'home' | 'resources' | 'env'> & { sandbox: Sandbox }): Python {
  return {} as Python;
}
