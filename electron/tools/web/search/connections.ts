import type { Service } from '#shared/contract/procedure';
import type { SearchProvider, webSearch } from '#shared/contract/web-search';
import { Failure } from '#shared/failure';
import type { Foundation } from '../../../foundation';
import { PROVIDERS, type ProviderSpec, providerNamed } from './providers';

export interface SearchConnection {
  provider: ProviderSpec;
  /** The key or the address. */
  entry: string;
  /** The environment variable that made this connection, if it was not made in Settings. */
  variable?: string;
}

export interface SearchConnections {
  /** The first is the one in use. */
  all(): SearchConnection[];
  /** The one of that name, or else the one in use. Throws if it is missing, or if its entry cannot be used. */
  require(name?: string): SearchConnection;
  /** By provider, so that they can be kept out of the journal. */
  keys(): Record<string, string>;
  settings: Service<typeof webSearch>;
}

const NEXT_RANK = '(SELECT coalesce(max(rank), 0) + 1 FROM search_providers)';

const secretName = ({ name }: ProviderSpec): string => `search:${name}`;

/** No query and no credentials, since an address is shown and has a path added to it. */
const isAddress = (entry: string): boolean => /^https?:\/\/[^?#@]+$/i.test(entry) && URL.canParse(entry);

/** The entry is never repeated, since it may be a key. */
function checked(connection: SearchConnection): SearchConnection {
  const { provider, entry, variable } = connection;
  if (provider.needs === 'key' ? /^[!-~]+$/.test(entry) : isAddress(entry)) return connection;
  const fault =
    provider.needs === 'key'
      ? 'has a space or another character that no key has. Copy it again'
      : 'must be an http or https URL with no password or query, such as http://127.0.0.1:8888';
  throw new Failure('no_search_provider', `${variable ?? `The ${provider.needs} for ${provider.label}`} ${fault}.`);
}

/** The environment comes before what was saved. */
export function openSearchConnections(
  deps: Pick<Foundation, 'db' | 'env' | 'events' | 'http' | 'platform'>,
): SearchConnections {
  const { db, env, events, http, platform } = deps;

  function all(): SearchConnection[] {
    const given = PROVIDERS.flatMap((provider) => {
      const entry = env[provider.variable]?.trim();
      return entry ? { provider, entry, variable: provider.variable } : [];
    });
    const saved = db
      .all<{ name: string; address: string | null }>('SELECT name, address FROM search_providers ORDER BY rank DESC')
      .flatMap(({ name, address }) => {
        const provider = providerNamed(name);
        // A backup brings the row without its key.
        const entry = address ?? platform.secrets.get(secretName(provider));
        return entry ? { provider, entry } : [];
      });
    return [...given, ...saved];
  }

  const find = (provider: ProviderSpec): SearchConnection | undefined =>
    all().find((each) => each.provider === provider);

  function requireOne(name?: string): SearchConnection {
    const provider = name === undefined ? undefined : providerNamed(name);
    const connection = provider ? find(provider) : all()[0];
    if (connection) return checked(connection);
    const variables = (provider ? [provider] : PROVIDERS).map(({ variable }) => variable);
    throw new Failure(
      'no_search_provider',
      `Web search${provider ? ` with ${provider.label}` : ''} is not set up. Connect ${provider ? 'it' : 'a provider'} in Settings → Web search, or set ${variables.join(' or ')}.`,
    );
  }

  function refuseIfFromEnvironment(connection?: SearchConnection): void {
    if (!connection?.variable) return;
    throw new Failure(
      'set_by_environment',
      `Web search with ${connection.provider.label} is set by the environment variable ${connection.variable}. Change or unset that, then restart.`,
    );
  }

  function describe(provider: ProviderSpec): SearchProvider {
    const { name, label, needs, website } = provider;
    const { entry, variable } = find(provider) ?? {};
    const address = needs === 'address' && entry && isAddress(entry) ? entry : undefined;
    const keySource = needs === 'key' && entry && !variable ? platform.secrets.kindOf(secretName(provider)) : undefined;
    return { name, label, needs, website, connected: entry !== undefined, address, keySource, variable };
  }

  async function test(connection: SearchConnection): Promise<void> {
    const { search } = await import('./request');
    const { warning } = await search(http, connection, { query: 'weather', count: 1 });
    if (warning) throw new Failure('http_error', warning);
  }

  return {
    all,
    require: requireOne,
    keys: () =>
      Object.fromEntries(
        all()
          .filter(({ provider }) => provider.needs === 'key')
          // A saved key that a variable overrides is still a secret.
          .map(({ provider, entry }) => [
            find(provider)?.entry === entry ? provider.name : `${provider.name}/saved`,
            entry,
          ]),
      ),
    settings: {
      searchSettings: async () => ({
        providers: PROVIDERS.map(describe),
        inUse: all()[0]?.provider.name ?? null,
        keyStorage: platform.secrets.kind,
      }),
      async connectSearch({ provider: name, entry: typed }) {
        const provider = providerNamed(name);
        const before = find(provider);
        refuseIfFromEnvironment(before);
        const entry = typed.trim() || before?.entry;
        if (!entry)
          throw new Failure(`missing_${provider.needs}`, `Enter the ${provider.needs} for ${provider.label}.`);
        await test(checked({ provider, entry }));
        if (provider.needs === 'key') await platform.secrets.set(secretName(provider), entry);
        db.run(
          `INSERT INTO search_providers VALUES (?, ?, ${NEXT_RANK})
           ON CONFLICT DO UPDATE SET address = excluded.address, rank = iif(?, rank, excluded.rank)`,
          name,
          provider.needs === 'address' ? entry : null,
          before ? 1 : 0,
        );
        events.changed('tools');
      },
      async chooseSearch({ provider: name }) {
        const { provider } = requireOne(name);
        const [inUse] = all();
        if (inUse?.provider !== provider) refuseIfFromEnvironment(inUse);
        db.run(`UPDATE search_providers SET rank = ${NEXT_RANK} WHERE name = ?`, name);
        events.changed('tools');
      },
      testSearch: async ({ provider }) => test(requireOne(provider)),
      async disconnectSearch({ provider: name }) {
        const provider = providerNamed(name);
        refuseIfFromEnvironment(find(provider));
        db.run('DELETE FROM search_providers WHERE name = ?', name);
        platform.secrets.delete(secretName(provider));
        events.changed('tools');
      },
    },
  };
}
