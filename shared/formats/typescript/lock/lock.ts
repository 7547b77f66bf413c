// What every kind of lock file is read into.
import { isJsonObject, type Json } from '../../../json';

/** Where a package comes from, when that is not a registry. */
export type Origin = 'a path' | 'Git' | 'a URL' | 'a patch';

export interface Edge {
  /** The name by which it is imported. An alias differs from the package's own. */
  name: string;
  /** Absent when the lock holds no package for it. */
  id?: string;
  /** The version or range that was asked for, where the lock says. */
  wanted?: string;
  optional?: boolean;
}

export interface Entry {
  name: string;
  version?: string;
  integrity?: string;
  resolved?: string;
  origin?: Origin;
  /** It is made for some systems or processors only. */
  forPlatforms?: boolean;
  edges: Edge[];
}

export interface Lock {
  /** What the author's own files get by this name. `wanted` is what package.json asks for now. */
  direct(name: string, wanted?: string): Edge;
  entry(id: string): Entry | undefined;
}

/** Its message completes a sentence that begins with the file's name. */
export class UnreadableLock extends Error {}

export function originOf(wanted = ''): Origin | undefined {
  if (/^(file:|link:|portal:|workspace:|\.|~?[/\\]|[a-z]:[/\\])/i.test(wanted)) return 'a path';
  if (/^(git[+:@]|(github|gitlab|bitbucket|gist):|[\w.-]+\/[\w.-]+(#|$))|\.git(#|$)/.test(wanted)) return 'Git';
  return /^https?:/.test(wanted) ? 'a URL' : undefined;
}

/** `@scope/name@1.0.0` gives the name and what follows it. */
export function splitAtVersion(text: string): [name: string, rest: string] {
  const at = text.indexOf('@', 1);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

/** The package and range that a dependency means, seeing through an alias such as `npm:zod@^3`. */
export const unaliased = (name: string, wanted: string): [name: string, range: string] =>
  wanted.startsWith('npm:') ? splitAtVersion(wanted.slice('npm:'.length)) : [name, wanted];

// People edit and merge these files, so no field is taken to have the right type.

export const fieldOf = (value: Json | undefined, name: string): Json | undefined =>
  isJsonObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;

export function textAt(value: Json | undefined, name: string): string | undefined {
  const field = fieldOf(value, name);
  return typeof field === 'string' ? field : undefined;
}

export function textsAt(value: Json | undefined, name: string): [string, string][] {
  const field = fieldOf(value, name);
  return Object.entries(isJsonObject(field) ? field : {}).map(([key, text]) => [key, String(text)]);
}

/** Of a name that is listed twice, the first counts. */
const DEPENDENCY_FIELDS = ['optionalDependencies', 'dependencies', 'devDependencies', 'peerDependencies'];

export const dependencyOf = (manifest: Json | undefined, name: string): Json | undefined =>
  DEPENDENCY_FIELDS.map((field) => fieldOf(fieldOf(manifest, field), name)).find((found) => found !== undefined);

export function wantedBy(manifest: Json | undefined, name: string): string | undefined {
  const wanted = dependencyOf(manifest, name);
  return typeof wanted === 'string' ? wanted : undefined;
}

export const isForPlatforms = (entry: Json | undefined): boolean =>
  ['os', 'cpu', 'libc'].some((field) => fieldOf(entry, field) !== undefined);
