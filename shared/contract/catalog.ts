import { z } from 'zod';
import type { Ability } from '../abilities';
import type { Description, Diagnostic } from '../formats/format';
import type { Access, Needs } from '../needs';
import { accessBeyond } from '../needs';
import { returns, streams } from './procedure';

/** A connection or an MCP server that a program names, and that has to be added or given its credential or a first sign-in. */
export type Missing = {
  kind: 'connection' | 'server';
  name: string;
  lacks: 'all' | 'credential' | 'sign_in';
  /** What to type to set it up. */
  command: string;
};

/** Why Use is unavailable. */
export type Obstacle = {
  code:
    | 'invalid'
    | 'unauthorized'
    | 'revoked'
    | 'widened'
    | 'ambiguous'
    | 'missing_source'
    | 'missing_dependency'
    | 'no_python'
    | 'needs_setup';
  message: string;
  remedy: string;
  /** For `needs_setup`: all that it waits for. */
  missing?: Missing[];
};

/** An authorized program, or a starter, that has another's name. */
export type Rival = { id: string; path: string; starter: boolean };

/** What publishing would do to another program of the same name. */
export type Clash = { kind: 'starter' | 'program'; message: string };

/** Its needs are its own and its dependencies'. */
export type ProgramSummary = Needs & {
  /** Unique in the catalog, even where names collide. */
  id: string;
  name: string;
  /** What runs it: its name, or `starters:NAME` for a starter whose name the user's own program has taken. */
  reference: string;
  /** Its folder or file. Given only to tell it from a twin: another of the user's programs that has its name. */
  path?: string;
  /** The first few, when it has any. */
  rivals?: Rival[];
  /** The ids of the sources that hold a copy of this published program. */
  copiesIn?: string[];
  format: string;
  summary: string;
  tags: string[];
  source: { id: string; label: string };
  favorite: boolean;
  usable: boolean;
  obstacle?: Obstacle;
  /** Whether these exact bytes passed their tests. */
  tested: boolean;
  /** The commit that Use runs, when it is published. */
  revision?: string;
};

export const isInSource = ({ source, copiesIn }: ProgramSummary, sourceId: string): boolean =>
  source.id === sourceId || (copiesIn?.includes(sourceId) ?? false);

/** It is valid and trusted, and its name means it, though it may still need set-up. */
export const isUsableOnceSetUp = ({ usable, obstacle }: ProgramSummary): boolean =>
  usable || obstacle?.code === 'needs_setup';

export type Catalog = {
  /** Rises with every change. A response with a lower one is stale. */
  revision: number;
  programs: ProgramSummary[];
  /** More rows may follow. */
  scanning: boolean;
  /** Why the last refresh failed; `programs` is then the last good list. */
  error?: string;
};

/** A catalog as it was sent. A reader names the `edition` that it holds, and is sent only what differs. */
export type Edition = Catalog & { edition: string };

/** Stands for a slice of the programs that the reader holds. */
export type KeptRows = [start: number, end: number];

/** The new list in order, a part at a time, and then the rest of the edition. */
export type CatalogPatch = { rows: (ProgramSummary | KeptRows)[] } | { end: Omit<Edition, 'programs'> };

export type ProgramDetail = ProgramSummary & {
  description?: Description;
  diagnostics: Diagnostic[];
  digest: string;
  files: string[];
  workingCopy?: WorkingCopy;
};

/** Where an author edits a program. */
export type WorkingCopy = {
  path: string;
  /** It is not what Use runs. */
  differs: boolean;
  /** What it asks for beyond its publication's authorization. */
  gained?: Ability[];
  gainedConnections?: string[];
  gainedPackages?: string[];
};

type Gained = Omit<WorkingCopy, 'path' | 'differs'>;

/** What a working copy or a proposal asks for anew, if anything. */
export function gainOf({ gained = [], gainedConnections, gainedPackages }: Gained): Access | undefined {
  return accessBeyond({ abilities: gained, connections: gainedConnections, packages: gainedPackages }, null);
}

export const asGained = (gain?: Access): Gained => ({
  ...(gain?.abilities.length && { gained: gain.abilities }),
  ...(gain?.connections && { gainedConnections: gain.connections }),
  ...(gain?.packages && { gainedPackages: gain.packages }),
});

/** A program that was published and is out of the catalog. `revision` is its last. */
export type UnpublishedProgram = { name: string; summary: string; revision: string; repository: string; clash?: Clash };

export type FormatInfo = { id: string; label: string };

/** `name` is `NAME`, `NAME@VERSION`, `NAME@COMMIT` or `starters:NAME`. */
export const programReference = z.object({ name: z.string(), workingCopy: z.boolean().optional() });
export type ProgramReference = z.infer<typeof programReference>;

export type UsableProgram = Needs & {
  description: Description;
  digest: string;
  revision?: string;
  /** Whether it, or a program that it calls, starts processes, which only the system's sandbox can confine. */
  needsSandbox: boolean;
};

export const catalog = {
  /** The catalog, as changes to the edition `since`. `refresh` scans first, and fails when the scan does. */
  patches: streams<CatalogPatch>().input(z.object({ since: z.string().optional(), refresh: z.boolean().optional() })),
  show: returns<ProgramDetail>().input(z.object({ id: z.string() })),
  /** `text` is null for a file that is not UTF-8. */
  readFile: returns<{ text: string | null }>().input(z.object({ id: z.string(), path: z.string() })),
  /** What a form needs. Rejects with the obstacle when the program is not usable. */
  use: returns<UsableProgram>().input(z.union([programReference, z.object({ path: z.string() })])),
  favorite: returns<void>().input(z.object({ name: z.string(), favorite: z.boolean() })),
  /** Takes a published program out of the catalog. Its revisions stay, and publishing it again continues them. */
  unpublish: returns<UnpublishedProgram>().input(z.object({ name: z.string() })),
  unpublished: returns<UnpublishedProgram[]>(),
  formats: returns<FormatInfo[]>(),
};
