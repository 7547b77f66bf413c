import ipaddr from 'ipaddr.js';
import { forbiddenBy, type Profile } from '../profile/profile';

/** An IPv6 address without its brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Anything but an ordinary address on the internet: loopback, local networks, link-local, tunnels, reserved. */
export function isPrivateAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() !== 'unicast' || (parsed instanceof ipaddr.IPv6 && !parsed.match(GLOBAL_IPV6));
}

const isLocalhost = (host: string): boolean => /(^|\.)localhost\.?$/.test(host);

/** Whether the URL alone shows it, without a lookup. */
export function isPlainlyPrivate(url: URL): boolean {
  const host = hostOf(url);
  return ipaddr.isValid(host) ? isPrivateAddress(host) : isLocalhost(host);
}

export function isLoopback(url: URL): boolean {
  const host = hostOf(url);
  return ipaddr.isValid(host) ? ipaddr.process(host).range() === 'loopback' : isLocalhost(host);
}

/** In a profile, `*` stands for public HTTPS origins only. */
export function requireDestination(profile: Profile | null, url: URL, isPrivate = isPlainlyPrivate(url)): void {
  if (!profile || profile.networkDestinations.includes(url.origin)) return;
  if (profile.networkDestinations.includes('*') && url.protocol === 'https:' && !isPrivate) return;
  throw forbiddenBy(profile, `reaching ${url.origin}`, 'networkDestinations');
}
