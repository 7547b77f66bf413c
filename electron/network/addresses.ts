import ipaddr from 'ipaddr.js';

/** An IPv6 address without its brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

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
