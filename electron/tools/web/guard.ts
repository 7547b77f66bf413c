// Keeps a URL that a program or a model chose from leading to a private address without consent. See docs/network.md.
import { lookup } from 'node:dns/promises';
import { Failure, messageOf } from '#shared/failure';
import { hostOf, isPlainlyPrivate, isPrivateAddress } from '../../network/addresses';
import { Unreachable } from '../../network/unreachable';
import type { ToolContext } from '../builtin';
import type { Need } from '../tool';
import { requireDestination } from './addresses';

/** A name with no dot, or under a suffix that the internet does not have. */
const INTRANET_NAME = /^[^.]+\.?$|\.(internal|local|localdomain|intranet|private|corp|home|lan|home\.arpa)\.?$/;

const UNCHECKED = 'may be a private address, since the proxy decides where the name leads';

type Whereabouts = { addresses: string[]; mayBePrivate: boolean };

/** The private resource has another name, so that a grant made while a name was public does not follow it inside. */
function needFor({ origin }: URL, isPrivate: boolean): Need {
  return isPrivate
    ? { ability: 'network', resource: `${origin} (private address)`, exact: true }
    : { ability: 'network', resource: origin };
}

async function locate(url: URL, { http, privateOrigins }: ToolContext): Promise<Whereabouts> {
  try {
    const addresses = (await lookup(hostOf(url), { all: true })).map(({ address }) => address);
    return { addresses, mayBePrivate: privateOrigins.has(url.origin) || addresses.some(isPrivateAddress) };
  } catch (error) {
    if (!(await http.isProxied(url)))
      throw new Unreachable(url, { obstacle: 'no_connection', message: messageOf(error) });
    // Only the proxy knows where this leads. Without a certificate, whoever owns the name could point it anywhere.
    return { addresses: [], mayBePrivate: url.protocol === 'http:' || INTRANET_NAME.test(url.hostname) };
  }
}

/** A lookup already tells a name server the name, so none is made before the origin is allowed. */
export async function consentFor(url: URL, context: ToolContext): Promise<Need> {
  const { scope, profile, privateOrigins } = context;
  requireDestination(profile, url);
  if (isPlainlyPrivate(url) || privateOrigins.has(url.origin)) return needFor(url, true);
  const mayLookUp = scope.ceiling.includes('network') && scope.isGranted(needFor(url, false));
  const found = mayLookUp ? await locate(url, context).catch(() => undefined) : undefined;
  return needFor(url, found?.mayBePrivate ?? false);
}

/** Sends one request, be it the first or a redirect, if `consent` or a grant covers where it leads. */
export async function guardedFetch(
  url: URL,
  init: RequestInit,
  consent: Need,
  context: ToolContext,
): Promise<Response> {
  const { scope, profile, http, privateOrigins } = context;
  // Moving from HTTP to HTTPS on one public host gives nobody new the request.
  const consented = [consent.resource, !consent.exact && consent.resource?.replace(/^http:/, 'https:')];
  const isAllowed = (need: Need): boolean => consented.includes(need.resource) || scope.isGranted(need);

  function askAgain(why: string): Failure {
    privateOrigins.add(url.origin);
    return new Failure('private_address', `${url.host} ${why}. Fetch ${url} again to be asked about that.`);
  }

  requireDestination(profile, url);
  if (!isAllowed(needFor(url, true)) && !isAllowed(needFor(url, isPlainlyPrivate(url)))) {
    throw new Failure('redirect_refused', `The page redirects to ${url}, which needs its own consent. Fetch that URL.`);
  }
  const { addresses, mayBePrivate } = await locate(url, context);
  requireDestination(profile, url, mayBePrivate);
  if (mayBePrivate) {
    if (isAllowed(needFor(url, true))) return http.fetch(url, init);
    throw askAgain(addresses.some(isPrivateAddress) ? 'is a private address' : UNCHECKED);
  }
  return http.fetchPinned(url, addresses, init).catch((error) => {
    // Many proxies open no tunnel for plain HTTP, and only a tunnel can be held to an address.
    const needsName = error instanceof Unreachable && error.obstacle === 'proxy_refusal' && url.protocol === 'http:';
    if (!needsName) throw error;
    if (isAllowed(needFor(url, true))) return http.fetch(url, init);
    throw askAgain(UNCHECKED);
  });
}
