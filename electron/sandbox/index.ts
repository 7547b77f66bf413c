import type { Foundation } from '../foundation';
import type { Sandbox } from './sandbox';

export function createSandbox(_deps: Pick<Foundation, 'env'>): Sandbox {
  return {} as Sandbox;
}
