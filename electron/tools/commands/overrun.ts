import { MIB, SETTINGS } from '../../sandbox/caps';
import type { Overrun } from '../../sandbox/sandbox';
import type { Profile } from '../profile/profile';

/** Names the cap that a command exceeded, and the place where it can be raised. */
export function explainOverrun({ cap, limit }: Overrun, profile: Profile | null): string {
  const size = limit % MIB === 0 ? `${limit / MIB} MiB` : `${limit} bytes`;
  const [amount, key, variable] =
    cap === 'memoryBytes'
      ? ([`${size} of memory`, 'maxMemoryBytes', SETTINGS.memory] as const)
      : ([`${limit} ${limit === 1 ? 'process' : cap}`, 'maxProcesses', SETTINGS.processes] as const);
  const remedy = profile?.[key]
    ? `raise ${key} in the sandbox profile "${profile.profile}"`
    : `set ${key} in a sandbox profile, or ${variable} in Repertoire's environment`;
  return `The command was stopped at its limit of ${amount}, and may have done part of its work. To allow more, ${remedy}.`;
}
