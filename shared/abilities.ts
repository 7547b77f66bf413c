export const ABILITIES = ['read', 'write', 'command', 'network', 'model'] as const;

export type Ability = (typeof ABILITIES)[number];

/** Distinct, and in the order in which they are always shown. */
export function orderAbilities(abilities: Iterable<Ability | null | undefined>): Ability[] {
  const present = new Set(abilities);
  return ABILITIES.filter((ability) => present.has(ability));
}

/** Whether a program with these abilities has any use for a working folder. */
export const touchesFiles = (abilities: readonly Ability[]): boolean =>
  abilities.some((ability) => ability !== 'model' && ability !== 'network');
