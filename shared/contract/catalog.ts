import { z } from 'zod';
import type { Ability } from '../abilities';
import type { Description, Diagnostic } from '../formats/format';
import { returns } from './procedure';

/** Why Use is unavailable. */
export type Obstacle = {
  code: 'invalid' | 'unauthorized' | 'revoked' | 'widened' | 'ambiguous' | 'missing_source' | 'missing_dependency';
  message: string;
  remedy: string;
};

export type ProgramSummary = {
  /** Unique in the catalog, even where names collide. */
  id: string;
  name: string;
  format: string;
  summary: string;
  tags: string[];
  /** Its own and its dependencies'. */
  abilities: Ability[];
  source: { id: string; label: string };
  favorite: boolean;
  usable: boolean;
  obstacle?: Obstacle;
  /** Whether these exact bytes passed their tests. */
  tested: boolean;
  /** The commit that Use runs, when it is published. */
  revision?: string;
};

export type Catalog = {
  /** Rises with every change. A response with a lower one is stale. */
  revision: number;
  programs: ProgramSummary[];
  /** More rows may follow. */
  scanning: boolean;
  /** Why the last refresh failed; `programs` is then the last good list. */
  error?: string;
};

export type ProgramDetail = ProgramSummary & {
  description?: Description;
  diagnostics: Diagnostic[];
  digest: string;
  files: string[];
  /** Where an author edits it. `differs` says that it is not what Use runs. */
  workingCopy?: { path: string; differs: boolean };
};

export type FormatInfo = { id: string; label: string };

/** `name` is `NAME`, `NAME@VERSION` or `NAME@COMMIT`. */
export const programReference = z.object({ name: z.string(), workingCopy: z.boolean().optional() });
export type ProgramReference = z.infer<typeof programReference>;

export type UsableProgram = { description: Description; abilities: Ability[]; digest: string; revision?: string };

export const catalog = {
  list: returns<Catalog>(),
  /** Rejects when the scan fails, and `list` keeps the last good catalog. */
  refresh: returns<Catalog>(),
  show: returns<ProgramDetail>().input(z.object({ id: z.string() })),
  /** `text` is null for a file that is not UTF-8. */
  readFile: returns<{ text: string | null }>().input(z.object({ id: z.string(), path: z.string() })),
  /** What a form needs. Rejects with the obstacle when the program is not usable. */
  use: returns<UsableProgram>().input(programReference),
  favorite: returns<void>().input(z.object({ name: z.string(), favorite: z.boolean() })),
  formats: returns<FormatInfo[]>(),
};
