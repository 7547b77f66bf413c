export const ABILITIES = ['read', 'write', 'command', 'network', 'model'] as const;

export type Ability = (typeof ABILITIES)[number];

/** Distinct, and in the order in which they are always shown. */
export function orderAbilities(abilities: Iterable<Ability | null | undefined>): Ability[] {
  const present = new Set(abilities);
  return ABILITIES.filter((ability) => present.has(ability));
}
