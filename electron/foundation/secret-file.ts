import { existsSync, readFileSync } from 'node:fs';
import { Failure } from '#shared/failure';
import { decodeText } from '#shared/text';
import { writeDurablySync } from '../base/durable';
import type { SecretStore } from './platform';

export interface SecretFile extends SecretStore {
  entries(): Map<string, string>;
}

/** Secrets in a file that only its owner can read. It is read on each use, since app and command line share it. */
export function secretFile(path: string): SecretFile {
  function entries(): Map<string, string> {
    if (!existsSync(path)) return new Map();
    const bytes = readFileSync(path);
    try {
      return new Map(Object.entries(JSON.parse(decodeText(bytes))));
    } catch {
      // The parser's own message would quote a key.
      throw new Failure('damaged_data', `${path} is not valid JSON. Mend it, or delete it and enter the keys again.`);
    }
  }
  const update = (change: (secrets: Map<string, string>) => void): void => {
    const secrets = entries();
    change(secrets);
    writeDurablySync(path, JSON.stringify(Object.fromEntries(secrets)), 0o600);
  };
  return {
    kind: 'file',
    kindOf: () => 'file',
    entries,
    get: (name) => entries().get(name),
    set: async (name, value) => update((secrets) => secrets.set(name, value)),
    delete: (name) => update((secrets) => secrets.delete(name)),
  };
}
