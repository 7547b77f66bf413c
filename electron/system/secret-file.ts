import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { SecretStore } from '../platform';

/** Secrets in a file that only its owner can read. It is read on each use, since app and command line share it. */
export function secretFile(path: string): SecretStore {
  const read = (): Map<string, string> =>
    new Map(existsSync(path) ? Object.entries(JSON.parse(readFileSync(path, 'utf8'))) : []);
  const update = (change: (secrets: Map<string, string>) => void): void => {
    const secrets = read();
    change(secrets);
    const aside = `${path}.${process.pid}`;
    writeFileSync(aside, JSON.stringify(Object.fromEntries(secrets)), { mode: 0o600, flush: true });
    renameSync(aside, path);
  };
  return {
    kind: 'file',
    get: (name) => read().get(name),
    set: (name, value) => update((secrets) => secrets.set(name, value)),
    delete: (name) => update((secrets) => secrets.delete(name)),
  };
}
