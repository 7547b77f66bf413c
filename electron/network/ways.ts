import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';
import { hostOf, isLoopback, portOf } from './addresses';
import { type ProxyServer, proxiesFromPac, proxyFromSetting, type SystemNetwork, settingOf } from './proxies';

/** Through this proxy, or directly. */
export type Way = ProxyServer | null;

/** A server that listens on every interface prints one of these as its address, and people copy it. */
const EVERY_INTERFACE = ['0.0.0.0', '::'];

function isInRange(host: string, range: string): boolean {
  if (!ipaddr.isValid(host)) return false;
  const [address, [start, bits]] = [ipaddr.process(host), ipaddr.parseCIDR(range)];
  return address.kind() === start.kind() && address.match(start, bits);
}

/** An entry of NO_PROXY is `*`, a range, an address, or a domain with all below it. The last two may have a port. */
function isCovered(url: URL, entry: string): boolean {
  const host = hostOf(url).replace(/\.$/, '');
  if (entry === '*') return true;
  if (ipaddr.isValidCIDR(entry)) return isInRange(host, entry);
  const [, named = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  const name = named.replace(/^\*?\.|^\[|[.\]]$/g, '');
  if (ipaddr.isValid(host))
    return ipaddr.isValid(name) && String(ipaddr.process(name)) === String(ipaddr.process(host));
  return `.${host}`.endsWith(`.${domainToASCII(name)}`);
}

export const proxySetting = (env: NodeJS.ProcessEnv, protocol: string): ReturnType<typeof settingOf> =>
  settingOf(env, protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY', 'ALL_PROXY');

/** The ways to a URL, in the order to try them. The environment comes before the system's settings. */
export async function waysTo(url: URL, env: NodeJS.ProcessEnv, system: SystemNetwork): Promise<Way[]> {
  const exceptions = settingOf(env, 'NO_PROXY')?.value.match(/[^\s,;]+/g) ?? [];
  const isHere = isLoopback(url) || EVERY_INTERFACE.includes(hostOf(url));
  if (isHere || exceptions.some((entry) => isCovered(url, entry))) return [null];
  const setting = proxySetting(env, url.protocol);
  if (setting) return [proxyFromSetting(setting)];
  // A PAC script may have come from the network, so it sees no path or query.
  return system.resolveProxy ? proxiesFromPac(await system.resolveProxy(`${url.origin}/`)) : [null];
}
