import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createHost, type HostOptions } from '#host/host';
import { CLEAN_ENV, ROOT } from './environment';
import { tempFolder } from './files';

/** A real host on an empty data folder, closed when the test ends unless the test closed it. */
export function testHost({ home = tempFolder(), env, ...options }: Partial<HostOptions> = {}) {
  const host = createHost({ home, resources: join(ROOT, 'resources'), env: { ...CLEAN_ENV, ...env }, ...options });
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= host.close();
    return closing;
  };
  onTestFinished(close);
  return { ...host, home, close };
}
