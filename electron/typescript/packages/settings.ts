// npm's settings, from the environment and the user's and the system's npmrc. A checkout's .npmrc is never read: it
// could send any variable to any address.
import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'ini';
import { Failure, messageOf } from '#shared/failure';
import { isFileError } from '#shared/system-error';
import { findExecutable } from '../../base/executables';

const DEFAULT_REGISTRY = 'https://registry.npmjs.org/';
const IS_WINDOWS = process.platform === 'win32';

export interface NpmSettings {
  /** The user's npmrc, which may not exist. */
  file: string;
  /** npm's own cache. */
  cache: string;
  get(key: string): string | undefined;
  /** Ends with a slash. */
  registryOf(name: string): URL;
  /** The header for an address that has credentials. */
  authorizationFor(url: URL): string | undefined;
}

export function readNpmSettings(env: NodeJS.ProcessEnv): NpmSettings {
  const home = (IS_WINDOWS ? env.USERPROFILE : env.HOME) ?? homedir();
  const values = new Map(fromEnvironment(env));
  const get = (key: string): string | undefined => values.get(key);
  const pathAt = (key: string, usual: string): string => resolve(get(key)?.replace(/^~(?=[\\/])/, () => home) ?? usual);
  function addBeneath(file: string): void {
    for (const [key, value] of fromFile(file, env)) if (!values.has(key)) values.set(key, value);
  }

  const file = pathAt('userconfig', join(home, '.npmrc'));
  addBeneath(file);
  addBeneath(pathAt('globalconfig', join(pathAt('prefix', usualPrefix(env, home)), 'etc', 'npmrc')));

  /** npm keys credentials by an address without its scheme. The longest that `url` lies under counts. */
  function credentialsFor({ host, pathname }: URL): string | undefined {
    for (let under = `//${host}${pathname}`; under.length > 2; under = under.replace(/([^/]+|\/)$/, '')) {
      const [token, basic, user, password] = ['_authToken', '_auth', 'username', '_password'].map((field) =>
        get(`${under}:${field}`),
      );
      if (token) return `Bearer ${token}`;
      if (basic) return `Basic ${basic}`;
      if (user && password) return basicOf(user, Buffer.from(password, 'base64').toString());
    }
    return undefined;
  }

  const registries = [...values].flatMap(([key, value]) => (/^(@.+:)?registry$/.test(key) && URL.parse(value)) || []);

  return {
    file,
    cache: pathAt('cache', IS_WINDOWS ? join(env.LOCALAPPDATA ?? home, 'npm-cache') : join(home, '.npm')),
    get,
    registryOf(name) {
      const key = [`${name.split('/')[0]}:registry`, 'registry'].find(get);
      const url = URL.parse(((key && get(key)) ?? DEFAULT_REGISTRY).replace(/\/?$/, '/'));
      if (url && /^https?:$/.test(url.protocol)) return new URL(url.origin + url.pathname);
      throw new Failure('bad_npm_settings', `npm's setting "${key}" is no HTTP address. Correct it in ${file}.`);
    },
    authorizationFor(url) {
      const here = registries.filter(({ origin }) => origin === url.origin);
      // Credentials go unencrypted only where the user has said so.
      if (url.protocol !== 'https:' && here.length === 0) return undefined;
      const login = here.find(({ username, pathname }) => username && url.pathname.startsWith(pathname));
      const inAddress = login && basicOf(decodeURIComponent(login.username), decodeURIComponent(login.password));
      return credentialsFor(url) ?? inAddress;
    },
  };
}

const basicOf = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

function fromEnvironment(env: NodeJS.ProcessEnv): [string, string][] {
  return Object.entries(env).flatMap(([name, value]) => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    if (!key || !value) return [];
    return [[key.startsWith('//') ? key : key.replace(/(?!^)_/g, '-').toLowerCase(), value]];
  });
}

function fromFile(file: string, env: NodeJS.ProcessEnv): [string, string][] {
  const expanded = (text: string): string =>
    text.replace(/\$\{([^${}?]+)(\?)?\}/g, (written, name, optional) => env[name] ?? (optional ? '' : written));
  try {
    const settings = Object.entries(parse(new TextDecoder().decode(readFileSync(file))));
    return settings.flatMap(([key, value]) => (typeof value === 'string' ? [[expanded(key), expanded(value)]] : []));
  } catch (error) {
    if (isFileError(error) && error.code === 'ENOENT') return [];
    throw new Failure('bad_npm_settings', `npm's settings cannot be read: ${messageOf(error)}.`);
  }
}

/** Where Node is installed. In the packed app, our own executable is not Node. */
function usualPrefix(env: NodeJS.ProcessEnv, home: string): string {
  if (IS_WINDOWS) return join(env.APPDATA ?? home, 'npm');
  return env.PREFIX ?? dirname(dirname(realpathSync(findExecutable('node', env) ?? process.execPath)));
}
