// Fetches a package's archive from the registry that npm's settings name.
import { setTimeout as delay } from 'node:timers/promises';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { fieldOf, textAt } from '#shared/formats/typescript/lock/lock';
import { labelOf, type Package } from '#shared/formats/typescript/lock/reach';
import { parseJson } from '#shared/json';
import { readBounded } from '../../base/bounded';
import type { Http } from '../../network';
import { Unreachable } from '../../network/unreachable';
import { ARCHIVE_LIMITS } from './limits';
import type { NpmSettings } from './settings';

const MOST_REDIRECTS = 10;
const RETRY_DELAYS_MS = [250, 1000];
/** Settings of npm's that Repertoire has its own for. */
const UNREAD_SETTINGS = ['https-proxy', 'proxy', 'cafile'];

export interface Registry {
  http: Pick<Http, 'fetch'>;
  settings: NpmSettings;
}

class Refusal extends Error {
  readonly url: URL;
  readonly status: number;

  constructor(url: URL, status: number) {
    super(`${url.origin} answered ${status}`);
    this.url = url;
    this.status = status;
  }
}

/** The bytes are not yet checked. */
export async function download(registry: Registry, wanted: Package, cancel?: AbortSignal): Promise<Buffer> {
  const timeout = AbortSignal.timeout(ARCHIVE_LIMITS.downloadMs);
  const signal = cancel ? AbortSignal.any([cancel, timeout]) : timeout;
  for (let attempt = 0; ; attempt++) {
    try {
      return await findArchive(registry, wanted, signal);
    } catch (error) {
      cancel?.throwIfAborted();
      const wait = RETRY_DELAYS_MS[attempt];
      if (wait === undefined || timeout.aborted || !mayPass(error)) {
        const why = timeout.aborted ? 'It took over five minutes.' : explain(error, wanted, registry.settings);
        throw new Failure('install_failed', `${labelOf(wanted)} could not be installed. ${why}`);
      }
      await delay(wait, undefined, { signal: cancel });
    }
  }
}

async function findArchive(registry: Registry, wanted: Package, signal: AbortSignal): Promise<Buffer> {
  const { name, version, resolved = '' } = wanted;
  const base = registry.settings.registryOf(name);
  const locked = URL.parse(resolved);
  // A lock file is not trusted to choose a server, but may name one that the user has a login for.
  const isKnown = locked && !locked.username && (locked.href.startsWith(base.href) || hasOwnLogin(registry, locked));
  const usual = new URL(`${name}/-/${name.replace(/.*\//, '')}-${version}.tgz`, base);
  try {
    return await get(registry, isKnown ? locked : usual, signal);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 404) throw error;
    // Some registries, such as GitHub's, keep archives at addresses that only their listing gives.
    const listing = await get(registry, new URL(name.replace('/', '%2f'), base), signal, LISTING_TYPES);
    const listed = URL.parse(archiveIn(listing, version) ?? '');
    if (!listed) throw error;
    return get(registry, listed, signal);
  }
}

/** A lock that names npm's own registry means whichever one is set, as it does to npm. */
const hasOwnLogin = ({ settings }: Registry, url: URL): boolean =>
  url.host !== 'registry.npmjs.org' && settings.authorizationFor(url) !== undefined;

const LISTING_TYPES = 'application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8';

function archiveIn(listing: Buffer, version: string): string | undefined {
  try {
    return textAt(fieldOf(fieldOf(fieldOf(parseJson(listing.toString()), 'versions'), version), 'dist'), 'tarball');
  } catch {
    return undefined;
  }
}

/** Each address on the way gets only its own credentials. */
async function get({ http, settings }: Registry, first: URL, signal: AbortSignal, accept = '*/*'): Promise<Buffer> {
  let url = first;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const authorization = settings.authorizationFor(url);
    if (authorization && /[^ -~]/.test(authorization)) {
      throw new Failure('bad_npm_settings', `The token for ${url.host} in ${settings.file} is not plain text.`);
    }
    const response = await http.fetch(url, { signal, headers: { accept, ...(authorization && { authorization }) } });
    if (response.ok && response.body) return readBounded(response.body, 'It', ARCHIVE_LIMITS.packedBytes);
    await response.body?.cancel();
    const location = response.status < 400 ? response.headers.get('location') : null;
    const next = location && URL.parse(location, url.href);
    if (!next || !/^https?:$/.test(next.protocol)) throw new Refusal(url, response.status);
    url = next;
  }
  throw new Failure('install_failed', `${first.origin} redirects without end.`);
}

function mayPass(error: unknown): boolean {
  if (error instanceof Refusal) return error.status >= 500 || error.status === 429 || error.status === 408;
  return error instanceof Unreachable ? error.obstacle === 'broken_off' : !isFailure(error);
}

function explain(error: unknown, { name, resolved = '' }: Package, settings: NpmSettings): string {
  if (error instanceof Unreachable) {
    const unread = UNREAD_SETTINGS.find((key) => settings.get(key));
    const note = `npm's "${unread}" setting is not used: set ${unread === 'cafile' ? 'NODE_EXTRA_CA_CERTS' : 'HTTPS_PROXY'}.`;
    const matters = unread && (unread !== 'cafile' || error.obstacle === 'certificate');
    return `${error.message} ${matters ? note : 'The network is needed once for each package.'}`;
  }
  if (isFailure(error)) return error.message;
  if (!(error instanceof Refusal)) return `The download broke off (${messageOf(error)}). Try again.`;
  const { url, status, message } = error;
  if (status === 401 || status === 403) {
    const sent = settings.authorizationFor(url);
    const variable = sent && /\$\{(.+?)\}/.exec(sent)?.[1];
    if (variable)
      return `${message}. The token for it in ${settings.file} is the variable ${variable}, which is not set.`;
    return `${message}, and ${sent ? 'refused the' : 'there is no'} login for it in ${settings.file}. Run "npm login".`;
  }
  if (status !== 404) return `${message}. Try again later.`;
  const from = URL.parse(resolved)?.origin;
  const locked = from?.startsWith('http') && from !== url.origin ? ` It was locked from ${from}.` : '';
  const key = name.startsWith('@') ? `${name.split('/')[0]}:registry` : 'registry';
  const remedy = `If it is private, set "${key}" and its token in ${settings.file}; a project's .npmrc is not read.`;
  return `${url.origin} does not have it.${locked} ${remedy}`;
}
