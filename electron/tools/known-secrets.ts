import type { Foundation } from '../foundation';

/** Every journaled value is searched for secrets, so they are read again only when a process may have changed them. */
export function knownSecrets({ db, events }: Pick<Foundation, 'db' | 'events'>, read: () => string[]): () => string[] {
  let known: { dataVersion: number; secrets: string[] } | undefined;
  events.subscribe((event) => {
    if (event.kind === 'changed' && event.topic !== 'runs') known = undefined;
  });
  return () => {
    const dataVersion = db.dataVersion();
    if (known?.dataVersion !== dataVersion) known = { dataVersion, secrets: read() };
    return known.secrets;
  };
}
