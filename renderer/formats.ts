import type { Highlighting } from '#shared/formats/highlighting';
import { oafHighlighting } from '#shared/formats/oaf/highlighting';

/** The window's registry: the one place in it that names a format. */
const HIGHLIGHTINGS: Highlighting[] = [oafHighlighting];

export const highlightingOf = (extension: string): Highlighting | undefined =>
  HIGHLIGHTINGS.find((each) => each.extension === extension);
