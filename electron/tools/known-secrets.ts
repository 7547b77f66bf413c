import type { Foundation } from '../foundation';

/** Every journaled value is searched for secrets, so they are read again only when a process may have changed them. */
export function knownSecrets({ db, events }: Pick<Foundation, 'db' | 'events'>, read: () => string[]): () => string[] {
  let known: { dataVersion: number; secrets: string[] } | undefined;
  events.subscribe((event) => {
    if (event.kind === 'changed' && event.topic !== 'runs') known = undefined;
  });
  // Asking takes a lock, and one call redacts several values in one go.
  let latest: number | undefined;
  function currentVersion(): number {
    if (latest === undefined) queueMicrotask(() => (latest = undefined));
    latest ??= db.dataVersion();
    return latest;
  }
  return () => {
    const dataVersion = currentVersion();
    if (known?.dataVersion !== dataVersion) known = { dataVersion, secrets: read() };
    return known.secrets;
  };
}
