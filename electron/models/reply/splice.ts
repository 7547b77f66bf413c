const SEAM_CHARACTERS = 60;
const LONGEST_SEAM = 480;

const isOnceIn = (text: string, part: string): boolean => text.indexOf(part) === text.lastIndexOf(part);

/** The end of a text that a model repeats before it goes on: enough of it to occur only there, if that can be had. */
export function seamOf(text: string, length = SEAM_CHARACTERS): string {
  const seam = text
    .trimEnd()
    .slice(-length)
    .replace(/^[\udc00-\udfff]/, '')
    .trimStart();
  return isOnceIn(text, seam) || length >= LONGEST_SEAM ? seam : seamOf(text, length * 2);
}

/**
 * Joins two parts where they overlap, so that the result is all of the first and something more. There is none without
 * an overlap, since "12" and "5 pears" may or may not be 125 pears. Nor is there when the text ends in repetition,
 * since what the model repeated cannot then be told from what it added.
 */
export function splice(text: string, more: string): string | undefined {
  if (!text) return more;
  const [first, second, seam] = [text.trimEnd(), more.trimStart(), seamOf(text)];
  const start = second.indexOf(seam);
  const overlap = second.slice(0, start + seam.length);
  if (start < 0 || !first.endsWith(overlap) || !isOnceIn(text, seam)) return undefined;
  const added = second.slice(overlap.length);
  return added.trim() && (first + added).startsWith(text) ? first + added : undefined;
}
