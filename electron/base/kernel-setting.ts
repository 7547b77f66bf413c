import { existsSync, readFileSync } from 'node:fs';

/** It is 1 where, as on Ubuntu 24.04, only a program with an AppArmor profile may make a user namespace. */
export const APPARMOR_RESTRICTS = 'kernel.apparmor_restrict_unprivileged_userns';

/** A setting of Linux, by its name for `sysctl`. */
export function kernelSetting(name: string): string | undefined {
  const path = `/proc/sys/${name.replace('.', '/')}`;
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}
