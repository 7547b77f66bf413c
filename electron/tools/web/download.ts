import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import type { LookupFunction } from 'node:net';
import { Failure, isFailure, messageOf } from '#shared/failure';
import type { ToolContext } from '../builtin';
import { readBounded } from '../size';
import type { Need } from '../tool';
import { hostOf, isPlainlyPrivate, isPrivateAddress, requireDestination } from './addresses';

const MAX_REDIRECTS = 10;
const MAX_DOWNLOAD_BYTES = 8 * 2 ** 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const HEADERS = { 'user-agent': 'Repertoire', accept: 'text/markdown, text/html, */*', 'accept-encoding': 'identity' };

export type Download = { url: URL; contentType: string; body: Buffer };

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Failure('invalid_url', `${text} is not an http or https URL.`);
  if (url.username || url.password) throw new Failure('invalid_url', 'A URL may not carry a user name or password.');
  return url;
}

/** The private resource has another name, so that a grant made while a name was public does not follow it inside. */
function needFor({ origin }: URL, isPrivate: boolean): Need {
  return isPrivate
    ? { ability: 'network', resource: `${origin} (private address)`, exact: true }
    : { ability: 'network', resource: origin };
}

const addressesOf = (url: URL): Promise<LookupAddress[]> => lookup(hostOf(url), { all: true });

const anyPrivate = (addresses: LookupAddress[]): boolean => addresses.some(({ address }) => isPrivateAddress(address));

/** A lookup already tells a name server the name, so none is made before the origin is allowed. */
export async function consentFor(url: URL, { scope, profile, privateOrigins }: ToolContext): Promise<Need> {
  requireDestination(profile, url);
  if (isPlainlyPrivate(url) || privateOrigins.has(url.origin)) return needFor(url, true);
  const mayLookUp = scope.ceiling.includes('network') && scope.isGranted(needFor(url, false));
  return needFor(url, mayLookUp && anyPrivate(await addressesOf(url).catch(() => [])));
}

/** Connects to the addresses that were checked, whatever the name resolves to by now. */
function getFrom(addresses: LookupAddress[], url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  const pinned: LookupFunction = (_host, { all }, answer) =>
    all ? answer(null, addresses) : answer(null, addresses[0]?.address ?? '', addresses[0]?.family);
  const get = url.protocol === 'https:' ? getHttps : getHttp;
  return new Promise((resolve, reject) => {
    get(url, { lookup: pinned, agent: false, headers: HEADERS, signal }, resolve).on('error', reject);
  });
}

async function checkedAddresses(url: URL, consent: Need, context: ToolContext): Promise<LookupAddress[]> {
  const { scope, profile, privateOrigins } = context;
  // Moving from HTTP to HTTPS on one public host gives nobody new the request.
  const consented = [consent.resource, !consent.exact && consent.resource?.replace(/^http:/, 'https:')];
  const isAllowed = (need: Need): boolean => consented.includes(need.resource) || scope.isGranted(need);
  requireDestination(profile, url);
  if (!isAllowed(needFor(url, true)) && !isAllowed(needFor(url, isPlainlyPrivate(url)))) {
    throw new Failure('redirect_refused', `The page redirects to ${url}, which needs its own consent. Fetch that URL.`);
  }
  const addresses = await addressesOf(url);
  const isPrivate = anyPrivate(addresses);
  requireDestination(profile, url, isPrivate);
  if (isPrivate && !isAllowed(needFor(url, true))) {
    privateOrigins.add(url.origin);
    throw new Failure(
      'private_address',
      `${url.host} is a private address. Fetch ${url} again to be asked about that.`,
    );
  }
  return addresses;
}

export async function download(
  start: URL,
  consent: Need,
  context: ToolContext,
  signal: AbortSignal,
): Promise<Download> {
  let url = start;
  try {
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await getFrom(await checkedAddresses(url, consent, context), url, signal);
      const { statusCode = 0, statusMessage, headers } = response;
      if (statusCode < 300) {
        const body = await readBounded(response, url.href, MAX_DOWNLOAD_BYTES);
        return { url, contentType: headers['content-type'] ?? 'text/plain', body };
      }
      response.destroy();
      if (!REDIRECTS.has(statusCode) || !headers.location) {
        throw new Failure('http_error', `${url} answered ${statusCode} ${statusMessage}.`, {
          data: { status: statusCode },
        });
      }
      url = webUrl(headers.location, url);
    }
  } catch (error) {
    throw isFailure(error) ? error : unreachable(url, error);
  }
  throw new Failure('http_error', `${start} redirects more than ${MAX_REDIRECTS} times.`);
}

export function unreachable({ origin }: URL, error: unknown): Failure {
  const { cause = error } = error as Error;
  return new Failure('unreachable', `Could not reach ${origin}: ${messageOf(cause)}.`);
}
