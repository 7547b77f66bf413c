import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { SecretStore } from '../platform';

export interface SecretFile extends SecretStore {
  entries(): Map<string, string>;
}

/** Secrets in a file that only its owner can read. It is read on each use, since app and command line share it. */
export function secretFile(path: string): SecretFile {
  const entries = (): Map<string, string> =>
    new Map(existsSync(path) ? Object.entries(JSON.parse(readFileSync(path, 'utf8'))) : []);
  const update = (change: (secrets: Map<string, string>) => void): void => {
    const secrets = entries();
    change(secrets);
    const aside = `${path}.${process.pid}`;
    writeFileSync(aside, JSON.stringify(Object.fromEntries(secrets)), { mode: 0o600, flush: true });
    renameSync(aside, path);
  };
  return {
    kind: 'file',
    entries,
    get: (name) => entries().get(name),
    set: async (name, value) => update((secrets) => secrets.set(name, value)),
    delete: (name) => update((secrets) => secrets.delete(name)),
  };
}
