import { isWithin } from '../../base/paths';
import { inCopy, openWorkspace, realPath, type Workspace } from '../files/workspace';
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
    return isWithin(trial.original, real) ? [{ root: inCopy(real, trial.original, workdir), mode }] : [];
  });
  return { ...profile, filesystem };
}

export const workspaceOf = (scope: ToolScope, home: string): Workspace =>
  openWorkspace(scope.workdir, home, profileOf(scope), scope.trial?.original);
