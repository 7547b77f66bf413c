import type { Foundation } from '../foundation';
import { createPython, type Python } from '../python';
import { createSandbox } from '../sandbox';
import type { Sandbox } from '../sandbox/sandbox';

export type MachineSetup = Pick<Foundation, 'home' | 'resources' | 'env'>;

/** What this computer offers to the formats and the tools. It needs no database, and starts nothing until it is used. */
export interface Machine extends MachineSetup {
  sandbox: Sandbox;
  python: Python;
}

export function createMachine({ home, resources, env }: MachineSetup): Machine {
  const sandbox = createSandbox({ env });
  return { home, resources, env, sandbox, python: createPython({ home, resources, env, sandbox }) };
}
