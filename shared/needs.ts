import { type Ability, orderAbilities } from './abilities';

/** What an authorization covers. */
export type Access = {
  abilities: Ability[];
  /** By name. Absent when there are none. */
  connections?: string[];
  /** As `NAME@VERSION`. Absent when there are none. */
  packages?: string[];
};

/** What a program asks of an installation. */
export type Needs = Access & {
  /** The MCP servers that it names literally. It may reach others, so no authorization lists these. */
  servers?: string[];
};

/** All that the parts need between them, each thing once and in order. Their other fields are left behind. */
export function combineNeeds(parts: readonly Needs[]): Needs {
  const named = (kind: 'connections' | 'packages' | 'servers'): string[] =>
    [...new Set(parts.flatMap((part) => part[kind] ?? []))].sort();
  const abilities = orderAbilities(parts.flatMap((part) => part.abilities));
  return needsIn({
    abilities,
    connections: named('connections'),
    packages: named('packages'),
    servers: named('servers'),
  });
}

/** The needs alone, out of anything that has them. */
export const needsIn = ({ abilities, connections, packages, servers }: Needs): Needs => ({
  abilities,
  ...(connections?.length && { connections }),
  ...(packages?.length && { packages }),
  ...(servers?.length && { servers }),
});

export const accessIn = (access: Access): Access => needsIn({ ...access, servers: undefined });

/** What is asked for and not held, if anything. */
export function accessBeyond(asked: Access, held: Access | null | undefined): Access | undefined {
  const abilities = asked.abilities.filter((ability) => !held?.abilities.includes(ability));
  const beyond = (kind: 'connections' | 'packages'): string[] =>
    asked[kind]?.filter((name) => !held?.[kind]?.includes(name)) ?? [];
  const added = { abilities, connections: beyond('connections'), packages: beyond('packages') };
  return Object.values(added).some(({ length }) => length > 0) ? accessIn(added) : undefined;
}

/** Connections as they are set up. */
export type Addresses = readonly { name: string; url: string }[];

/** As in "github (https://api.github.com)", or the name alone while it has no address. */
export function withAddress(name: string, addresses: Addresses): string {
  const url = addresses.find((each) => each.name === name)?.url;
  return url ? `${name} (${url})` : name;
}

export const packagesInWords = (packages: string[]): string =>
  `the ${packages.length > 1 ? 'packages' : 'package'} ${packages.join(', ')}`;

/** As in "write, network, the connection github, the package zod@4.1.0". */
export const accessInWords = (
  { abilities, connections = [], packages = [] }: Access,
  addresses: Addresses = [],
): string =>
  [
    ...abilities,
    ...connections.map((name) => `the connection ${withAddress(name, addresses)}`),
    ...(packages.length > 0 ? [packagesInWords(packages)] : []),
  ].join(', ');
