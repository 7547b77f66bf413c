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

/** In a list of tools, this name brings the ability and no tool, for a program whose commands need the network. */
export const NETWORK = 'network' satisfies Ability;

export const HOW_TO_DECLARE_NETWORK =
  'A program declares it with network = true under [tool.repertoire] in pyproject.toml, ' +
  "with network: true among the options of a command in TypeScript, with network among Colossus's " +
  `capabilities or an OAF agent's tools, or with "network": true in the metadata of a process's stage.`;

/** Says which grants do nothing, if any. They are no error, since a script may give every program the same ones. */
export function idleGrants(
  program: string,
  ceiling: readonly Ability[],
  granted: readonly Ability[],
): string | undefined {
  const idle = orderAbilities(granted).filter((ability) => !ceiling.includes(ability));
  if (idle.length === 0) return undefined;
  const names = new Intl.ListFormat('en-GB').format(idle);
  const warning = `Allowing ${names} does nothing, because ${program} does not have ${idle.length > 1 ? 'those abilities' : 'that ability'}.`;
  const mayWantIt = idle.includes('network') && ceiling.includes('command');
  return mayWantIt ? `${warning} Its commands get no network. ${HOW_TO_DECLARE_NETWORK}` : warning;
}
