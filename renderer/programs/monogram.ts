/** Hues in OKLCH that are easy to tell apart. */
const HUES = [140, 50, 85, 15, 175, 215, 255, 290, 330];

/** The same for a name everywhere, so that a program is recognized before it is read. */
export function monogramOf(name: string): { initials: string; hue: number } {
  const [first = '#', second = ''] = name.match(/(?<![\p{L}\p{M}\p{N}])[\p{L}\p{N}]|(?<=\p{Ll})\p{Lu}/gu) ?? [];
  // Letters that have no case tend to be wide or to join, so one stands alone.
  const initials = /^[\p{Cased}\d]+$/u.test(first + second) ? first + second : first;
  const sum = [...name].reduce((total, character) => (total * 263 + character.charCodeAt(0)) % 65_521, 0);
  return { initials: initials.toUpperCase(), hue: HUES[sum % HUES.length] as number };
}
