import { unescape as percentDecode } from 'node:querystring';
import { Blocked } from './unreachable';
import { PROXY_VARIABLES } from './variables';

/** What the desktop shell knows of the system's network settings. */
export interface SystemNetwork {
  /** Answers as a PAC script does, such as `PROXY proxy.example:8080; DIRECT`. */
  resolveProxy?(url: string): Promise<string>;
}

export interface ProxyServer {
  /** It holds no credentials, so it may be shown. */
  url: URL;
  /** The variable that names it. Without one, it is from the system's settings. */
  variable?: string;
  login?: { user: string; password: string };
}

export type Setting = { variable: string; value: string };

const SCHEMES = /^(https?|socks|socks4a?|socks5h?):$/;

const PAC_SCHEMES: Record<string, string> = {
  PROXY: 'http',
  HTTP: 'http',
  HTTPS: 'https',
  SOCKS: 'socks4',
  SOCKS4: 'socks4',
  SOCKS5: 'socks5',
};

/** The first of these that is set. Lower case comes before upper case, as in curl. */
export function settingOf(env: NodeJS.ProcessEnv, ...names: string[]): Setting | undefined {
  for (const name of names.flatMap((each) => [each.toLowerCase(), each])) {
    const value = env[name]?.trim();
    if (value) return { variable: name, value };
  }
  return undefined;
}

function readProxy(text: string): Omit<ProxyServer, 'variable'> | undefined {
  const address = text.includes('://') ? text : `http://${text}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, host, username, password, pathname, search, hash } = new URL(address);
  // A password with a bare / ? or # leaves its first part where the host should be, and the rest here.
  if (!SCHEMES.test(protocol) || !host || `${pathname}${search}${hash}`.includes('@')) return undefined;
  const login = username || password ? { user: percentDecode(username), password: percentDecode(password) } : undefined;
  return { url: new URL(`${protocol}//${host}`), login };
}

export function proxyFromSetting({ variable, value }: Setting): ProxyServer {
  const proxy = readProxy(value);
  if (proxy) return { ...proxy, variable };
  // The value is not repeated, since it may hold a password.
  throw new Blocked(
    'bad_setting',
    `${variable} is not the URL of a proxy. Write it as http://host:port, https://host:port or socks5://host:port, with any user:password@ percent-encoded`,
  );
}

/** The ways that a PAC answer offers, in its order. Null is a direct connection. */
export function proxiesFromPac(answer: string): (ProxyServer | null)[] {
  const ways = answer.split(';').flatMap((entry) => {
    const [kind = '', address] = entry.trim().split(/\s+/);
    if (kind === 'DIRECT') return [null];
    const scheme = PAC_SCHEMES[kind];
    return (scheme && address && readProxy(`${scheme}://${address}`)) || [];
  });
  if (ways.length > 0) return ways;
  throw new Blocked(
    'bad_setting',
    `the system's settings name a kind of proxy that is not supported (${answer}). Set HTTPS_PROXY to an HTTP or SOCKS proxy`,
  );
}

export const describeProxy = ({ url, variable }: ProxyServer): string =>
  `${url.protocol}//${url.host} (from ${variable ?? "the system's settings"})`;

/**
 * What to mask, by name, since commands with network inherit these variables and may print them. A password that is
 * too short or too plain to mask alone is still hidden as part of its login.
 */
export function proxySecrets(env: NodeJS.ProcessEnv): Record<string, string> {
  const secrets = PROXY_VARIABLES.flatMap((name) => {
    const [, login, password] = /^(?:\w+:\/\/)?([^:]*:(?!\/\/)(.+)@)/.exec(env[name]?.trim() ?? '') ?? [];
    return login && password
      ? [
          [`${name}/login`, login],
          [`${name}/password`, percentDecode(password)],
        ]
      : [];
  });
  return Object.fromEntries(secrets);
}
