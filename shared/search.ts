import type { ProgramSummary } from './contract/catalog';

/**
 * Text as every search compares it, both what is looked for and what is looked in: without case or width, and with a
 * dash and an underscore alike, so that `csv-check` finds `csv_check`. SQLite would cut the text at a NUL.
 */
export const foldForSearch = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Pd}/gu, '_')
    .replaceAll('\0', ' ');

/** The folded words of a query. A match has them all. */
export const searchWords = (query: string): string[] => foldForSearch(query).match(/\S+/g) ?? [];

/** What a program is found by, the name first. */
export const PROGRAM_KEYS: ((program: ProgramSummary) => string)[] = [
  ({ name }) => foldForSearch(name),
  ({ summary }) => foldForSearch(summary),
  ({ tags }) => foldForSearch(tags.join(' ')),
];
