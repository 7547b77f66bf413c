import { join, relative } from 'node:path';
import { isWithin } from '../../base/paths';
import { realPath } from '../files/workspace';
import type { ToolScope } from '../tool';
import type { Profile } from './profile';

/** A trial may do in its copy what the profile allows in the original. */
export function profileOf({ profile: pinned, trial, workdir }: ToolScope): Profile | null {
  const profile = pinned as Profile | null;
  if (!profile || !trial) return profile;
  const filesystem = profile.filesystem.flatMap(({ root, mode }): Profile['filesystem'] => {
    if (mode === 'execute') return [{ root, mode }];
    const real = realPath(root);
    if (isWithin(real, trial.original)) return [{ root: workdir, mode }];
    return isWithin(trial.original, real) ? [{ root: join(workdir, relative(trial.original, real)), mode }] : [];
  });
  return { ...profile, filesystem };
}
