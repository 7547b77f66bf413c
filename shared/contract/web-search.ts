import { z } from 'zod';
import { returns } from './procedure';

export type SearchProvider = {
  name: string;
  label: string;
  needs: 'key' | 'address';
  /** Where to get a key, or to learn how to run a server. */
  website: string;
  connected: boolean;
  address?: string;
  /** Where a key that was saved is. */
  keySource?: 'keychain' | 'file';
  /** The environment variable that connects it, if Settings does not. */
  variable?: string;
};

export type SearchSettings = {
  providers: SearchProvider[];
  /** The name of the provider for a search that names none. */
  inUse: string | null;
  keyStorage: 'keychain' | 'file';
};

const provider = z.object({ provider: z.string() });

/** Part of the group `tools`. */
export const webSearch = {
  searchSettings: returns<SearchSettings>(),
  /**
   * `entry` is the key or the address; an empty one stands for what is saved. It is saved only if a search works. A
   * provider that is new comes into use, unless the environment connects another.
   */
  connectSearch: returns<void>().input(provider.extend({ entry: z.string() })),
  chooseSearch: returns<void>().input(provider),
  /** Makes one real search. */
  testSearch: returns<void>().input(provider),
  disconnectSearch: returns<void>().input(provider),
};
