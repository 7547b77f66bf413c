import { sha256 } from '../../base/digest';

/** Every placeholder starts with this. Alone, it is an ordinary word. */
export const MARK = '[redacted]';

export const PLACEHOLDER = /\[redacted\]-key-[0-9a-f]{8}/g;

/** Also finds a placeholder that a program has escaped for a URL or a shell, or put in capitals. */
export const PLACEHOLDER_IN_ANY_FORM = /\[?redacted\S{1,8}?-key\\?-[0-9a-f]{8}/gi;

/**
 * Made from the secret's name and never from its value, so it is no help in guessing the value, and every process
 * and Temporal worker makes the same one. Journals hold these: the recipe, the names and the spellings must stay.
 */
export const placeholderFor = (name: string, spelling: string): string =>
  `${MARK}-key-${sha256(`${name}\n${spelling}`).slice(0, 8)}`;

/** Stands for a piece of a secret, which is never put back. */
export const FRAGMENT = `${MARK}-key-00000000`;
