import type { Snapshot } from '#shared/formats/format';
import type { Tools } from '../tools';
import type { Terms } from './store/runs';
import { closureOf } from './store/snapshots';

export type Profiles = Pick<Terms, 'profile' | 'childProfiles'>;

/** The sandbox profiles that a run keeps. `yaml` stands in for the one that is saved for the program. */
export async function pinProfiles(
  tools: Pick<Tools, 'pinProfile'>,
  snapshot: Snapshot,
  yaml?: string,
): Promise<Profiles> {
  const names = closureOf(snapshot).map(({ name }) => name);
  const saved = await Promise.all(names.slice(1).map(async (name) => [name, await tools.pinProfile(name)]));
  return { profile: await tools.pinProfile(snapshot.name, yaml), childProfiles: Object.fromEntries(saved) };
}

/** The profiles that a run already has come first, and those that are saved now fill the gaps. */
export function fillProfiles(own: Profiles, saved: Profiles): Profiles {
  const kept = Object.entries(own.childProfiles ?? {}).filter(([, profile]) => profile !== null);
  return {
    profile: own.profile ?? saved.profile,
    childProfiles: { ...saved.childProfiles, ...Object.fromEntries(kept) },
  };
}
