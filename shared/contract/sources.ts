import { z } from 'zod';
import { ABILITIES } from '../abilities';
import type { Access } from '../needs';
import type { FileChange } from './authoring';
import { returns } from './procedure';

export type Source = {
  id: string;
  label: string;
  /** The checkout's folder. */
  path: string;
  /** The Git repository that it was cloned from, when it was added by URL. */
  url?: string;
  /** The folder is gone; `relocate` mends it. */
  missing: boolean;
  programCount: number;
};

/** What a program would ask for that it is not authorized for now. For a new one, that is all it asks for. */
export type ProgramGain = Access & { name: string; path: string; isNew: boolean };

/** What a source would become. It is up to date when `commit` is `current`; both are empty while the repository is. */
export type SourceUpdate = {
  current: string;
  commit: string;
  changes: FileChange[];
  /** Of the programs whose files change. Absent when there are none. */
  gains?: ProgramGain[];
  /** The files that were edited in the clone and that the update replaces. Applying it sets them aside. */
  edits: string[];
  /** Where the commits that were made in the clone will be kept. */
  branch?: string;
};

/** Where a person's work in a clone is now: edited files in a folder, and commits on a branch of the clone. */
export type KeptWork = { folder?: string; branch?: string };

const programIds = z.object({ programIds: z.array(z.string()) });

const shownProgram = z.object({
  name: z.string(),
  abilities: z.array(z.enum(ABILITIES)),
  connections: z.array(z.string()).optional(),
  packages: z.array(z.string()).optional(),
});
export type ShownProgram = z.infer<typeof shownProgram>;

const authorizeRequest = programIds.extend({
  /** By id, what the user was shown. No more is granted, and a program that has changed since is refused. */
  shown: z.record(z.string(), shownProgram).optional(),
  /** The user has agreed that a program with a starter's name takes it. */
  takeStarterNames: z.boolean().optional(),
});
export type AuthorizeRequest = z.infer<typeof authorizeRequest>;

const revokeRequest = programIds.extend({
  /** Also revokes the programs of these names whose files are absent. */
  absentNames: z.array(z.string()).optional(),
});
export type RevokeRequest = z.infer<typeof revokeRequest>;

export const sources = {
  list: returns<Source[]>(),
  /** Resolves once its programs are in the catalog. It authorizes only those that a `program-sources.json` names. */
  bindFolder: returns<Source>().input(z.object({ path: z.string() })),
  unbind: returns<KeptWork>().input(z.object({ id: z.string() })),
  /** Refuses a folder that has none of the source's programs. The source need not be missing. */
  relocate: returns<Source>().input(z.object({ id: z.string(), path: z.string() })),
  authorize: returns<void>().input(authorizeRequest),
  revoke: returns<void>().input(revokeRequest),
  /** Clones a Git repository into the data folder and binds it. It authorizes nothing. */
  add: returns<Source>().input(z.object({ url: z.string().trim().min(1) })),
  /** Fetches a source that has a `url`, and changes none of its files. */
  checkUpdate: returns<SourceUpdate>().input(z.object({ id: z.string() })),
  /** Takes the commit that `checkUpdate` showed. New programs, and those that ask for more, still need authorizing. */
  applyUpdate: returns<{ source: Source; kept: KeptWork }>().input(z.object({ id: z.string(), commit: z.string() })),
  /** The remedy for `clone_locked`. */
  unlock: returns<void>().input(z.object({ id: z.string() })),
};
