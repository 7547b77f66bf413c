import type { Terms } from './records';

export type Profiles = Pick<Terms, 'profile' | 'childProfiles'>;

/** The profiles that a run already has come first, and those that are saved now fill the gaps. */
export function fillProfiles(own: Profiles, saved: Profiles): Profiles {
  const kept = Object.entries(own.childProfiles ?? {}).filter(([, profile]) => profile !== null);
  return {
    profile: own.profile ?? saved.profile,
    childProfiles: { ...saved.childProfiles, ...Object.fromEntries(kept) },
  };
}
