import { createCodeDriver } from './code/driver';
import { colossusDriver } from './colossus/driver';
import type { CodePort, Driver } from './format';
import { createOafDriver } from './oaf/driver';
import type { Environment } from './oaf/models';
import { processDriver } from './process/driver';

/** A format's driver without its parser, for Temporal's sandbox. A format that is not named here is code. */
export function driverFor(format: string, { code, env }: { code: CodePort; env: Environment }): Driver {
  if (format === 'colossus') return colossusDriver;
  if (format === 'process') return processDriver;
  if (format === 'oaf') return createOafDriver(env);
  return createCodeDriver(code);
}
