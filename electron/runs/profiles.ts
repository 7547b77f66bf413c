import type { Snapshot } from '#shared/formats/format';
import { closureOf } from '#shared/formats/snapshot';
import type { Tools } from '../tools';
import type { Profiles } from './core/profiles';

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
