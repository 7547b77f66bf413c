import { Failure } from '#shared/failure';
import type { TypeScriptPort } from '#shared/formats/typescript/port';
import type { Foundation } from '../foundation';
import { createPython, type Python } from '../python';
import { createSandbox } from '../sandbox';
import type { Sandbox } from '../sandbox/sandbox';
import { createTypeScript } from '../typescript';
import type { BundlerSetup } from '../typescript/bundle';

export type MachineSetup = Pick<Foundation, 'home' | 'resources' | 'env'>;

/** What this computer offers to the formats and the tools. It needs no database, and starts nothing until it is used. */
export interface Machine extends MachineSetup {
  sandbox: Sandbox;
  python: Python;
  typescript: TypeScriptPort;
}

/** For a machine that only validates, and so installs nothing. */
const OFFLINE: BundlerSetup['http'] = {
  fetch: () => Promise.reject(new Failure('offline', 'Packages are installed only to run or test a program.')),
};

export function createMachine({ home, resources, env, http = OFFLINE }: MachineSetup & Partial<BundlerSetup>): Machine {
  const sandbox = createSandbox({ env });
  const python = createPython({ home, resources, env, sandbox });
  return { home, resources, env, sandbox, python, typescript: createTypeScript({ home, env, http }) };
}
