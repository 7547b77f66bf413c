// pnpm-lock.yaml, versions 6 and 9. A package's id is its key there: its name, its version and then its peers.
import { parse } from 'yaml';
import type { Json } from '../../../json';
import {
  dependencyOf,
  type Entry,
  fieldOf,
  isForPlatforms,
  type Lock,
  originOf,
  splitAtVersion,
  textAt,
  textsAt,
  UnreadableLock,
} from './lock';

export function readPnpmLock(text: string, workspace: string): Lock {
  // What pnpm itself needs may come first, in a document of its own.
  const document = text.split(/^---$/m).findLast((part) => part.trim()) ?? '';
  const sections = blocksOf(document, 0);
  const version = String(valueIn(sections, 'lockfileVersion') ?? 'none');
  if (!/^[69]\./.test(version)) {
    throw new UnreadableLock(`has version ${version}, and those that can be read are 6 and 9 (pnpm 8 or later)`);
  }
  const section = (name: string): Map<string, string> => blocksOf(sections.get(name) ?? '', 2);
  const [importers, packages] = [section('importers'), section('packages')];
  const snapshots = sections.has('snapshots') ? section('snapshots') : packages;
  // Version 6 begins each key with a slash, and has no importers outside a workspace.
  const keyed = (blocks: Map<string, string>, id: string): Json | undefined =>
    valueIn(blocks, id) ?? valueIn(blocks, `/${id}`);
  const importer = (folder: string): Json | undefined =>
    sections.has('importers')
      ? valueIn(importers, folder)
      : Object.fromEntries(KINDS.map((kind) => [kind, valueIn(sections, kind) ?? null]));
  const [own, root] = [importer(workspace || '.'), importer('.')];

  return {
    direct(name, wanted) {
      const found = dependencyOf(own, name);
      const reference = textAt(found ?? dependencyOf(root, name), 'version');
      // An override takes the place of what package.json asks for.
      const isOverridden = found && fieldOf(valueIn(sections, 'overrides'), name);
      return {
        name,
        id: reference && idOf(name, reference),
        wanted: isOverridden ? wanted : textAt(found, 'specifier'),
      };
    },
    entry(id): Entry | undefined {
      const [name, version] = splitAtVersion(withoutPeers(id));
      const origin = originOf(version);
      if (origin) return { name, origin, edges: [] };
      const [facts, snapshot] = [keyed(packages, snapshots === packages ? id : withoutPeers(id)), keyed(snapshots, id)];
      if (!facts || !snapshot) return undefined;
      if (id.includes('(patch_hash=')) return { name, origin: 'a patch', edges: [] };
      const resolution = fieldOf(facts, 'resolution');
      return {
        name,
        version,
        integrity: textAt(resolution, 'integrity'),
        resolved: textAt(resolution, 'tarball'),
        forPlatforms: isForPlatforms(facts),
        edges: ['dependencies', 'optionalDependencies'].flatMap((kind) =>
          textsAt(snapshot, kind).map(([name, reference]) => ({
            name,
            id: idOf(name, reference),
            optional: kind !== 'dependencies',
          })),
        ),
      };
    },
  };
}

const KINDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

const withoutPeers = (id: string): string => id.replace(/\(.*/, '');

/** A reference is a version, or for an alias a whole id. */
function idOf(name: string, reference: string): string {
  const isWhole = /^\/?(@[^/@]+\/)?[^/@:]+@\d/.test(withoutPeers(reference));
  return isWhole ? reference.replace(/^\//, '') : `${name}@${reference}`;
}

/** The text under each key at one depth. A large lock takes a second to parse, and a program needs few of its entries. */
function blocksOf(text: string, indent: number): Map<string, string> {
  const blocks = text.split(new RegExp(`^(?= {${indent}}[^\\s#:])`, 'm'));
  // YAML marks a key of over 1024 characters with "?", and puts its colon on the next line.
  const keyOf = (block: string): string | undefined => /^ *(?:\? )?(['"]?)(.+?)\1(?:\n *)?:(\s|$)/.exec(block)?.[2];
  return new Map(blocks.map((block) => [keyOf(block) ?? '', block]));
}

function valueIn(blocks: Map<string, string>, key: string): Json | undefined {
  const block = blocks.get(key);
  try {
    return block && fieldOf(parse(block, { schema: 'failsafe', logLevel: 'error' }), key);
  } catch {
    throw new UnreadableLock(`is not valid YAML under "${key}"`);
  }
}
