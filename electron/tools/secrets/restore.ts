import { Failure } from '#shared/failure';
import { redact } from '../redact';
import type { KnownSecrets } from './known';
import { MARK, PLACEHOLDER_IN_ANY_FORM } from './placeholder';

/** A file that is about to change, with the text that it has now. */
export type Target = { name: string; text: string };

const refusal = ({ name }: Target, cause: string): Failure =>
  new Failure('hidden_secret', `${name} was not changed. ${cause}`);

/**
 * Puts the secrets back into text that is meant for this file. That the file holds a secret is the proof that it may
 * be written there, so nothing has to be remembered between the read and the write.
 */
export function restoreSecrets(text: string, file: Target, { hidden }: KnownSecrets): string {
  function standsFor(placeholder: string): string {
    const secret = hidden.find((each) => each.placeholder === placeholder)?.text;
    const isQuoted = file.text.includes(placeholder);
    if (secret === undefined || !file.text.includes(secret)) {
      if (isQuoted) return placeholder;
      const cause = `${placeholder} stands for a hidden secret, and can only go back to the file that it was read from.`;
      throw refusal(file, `${cause} If this is that file, the key has changed: read the file again.`);
    }
    if (isQuoted) throw refusal(file, `It holds both a secret and the text ${placeholder}, which look the same.`);
    // The read would have hidden this value, so the placeholder was made for another.
    if (text.includes(secret)) throw refusal(file, `The key behind ${placeholder} has changed. Read the file again.`);
    return secret;
  }
  const restored = new Map([...new Set(text.match(PLACEHOLDER_IN_ANY_FORM))].map((found) => [found, standsFor(found)]));
  return text.replace(PLACEHOLDER_IN_ANY_FORM, (found) => restored.get(found) ?? found);
}

const linesOf = (text: string): string[] => text.match(/[^\r\n]+/g) ?? [];

const countMarks = (text: string): number => text.toLowerCase().split(MARK).length - 1;

/**
 * For text that replaces a whole file, and may have the bare mark where the file has a credential. Journals from the
 * first release have that mark for every credential, and a program may cut a placeholder short. A line that differs
 * from one of the file's only by the mark is put back, and any other trade of a credential for the mark is refused.
 */
export function restoreMarkedLines(text: string, file: Target, { credentials }: KnownSecrets): string {
  const [present, kept] = [new Set(linesOf(file.text)), new Set(linesOf(text))];
  const dropped = [...present].filter((line) => !kept.has(line));
  const originals = new Map<string, string | undefined>();
  for (const [index, marked] of redact(dropped, credentials).entries()) {
    // Two lines that look the same once marked cannot be told apart.
    if (!present.has(marked)) originals.set(marked, originals.has(marked) ? undefined : dropped[index]);
  }
  const restored = text.replace(/[^\r\n]+/g, (line) => originals.get(line) ?? line);

  const countCredentials = (body: string): number => countMarks(redact(body, credentials)) - countMarks(body);
  if (countMarks(restored) > countMarks(file.text) && countCredentials(restored) < countCredentials(file.text)) {
    const remedy = 'Read the file again and keep its placeholders whole, or use edit to remove the secret.';
    throw refusal(file, `The new text has ${MARK} where the file has a secret. ${remedy}`);
  }
  return restored;
}
