// An npm registry on loopback, and the files that npm writes for a project that uses its packages.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { ROOT } from './environment';
import { tempFolder } from './files';
import { listening } from './network';

/** A gzipped archive. An entry is a file's content, or the fields of a header. Paths are taken as they are. */
export function archiveOf(entries) {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const isFile = typeof entry === 'string' || Buffer.isBuffer(entry);
    const body = Buffer.from(isFile ? entry : '');
    const header = Buffer.alloc(512);
    new Header({ path, type: 'File', mode: 0o644, size: body.length, ...(!isFile && entry) }).encode(header);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 1 });
}

export const integrityOf = (archive) => `sha512-${hash('sha512', archive, 'base64')}`;

/** `npmPackage('greet@1.0.0', { 'index.js': '…' }, { type: 'module' })`. The last are fields of its package.json. */
export function npmPackage(label, files, fields = {}) {
  const [, name, version] = /^(.+)@(.+)$/.exec(label);
  const all = Object.entries({ 'package.json': JSON.stringify({ name, version, ...fields }), ...files });
  const archive = archiveOf(Object.fromEntries(all.map(([path, content]) => [`package/${path}`, content])));
  return { name, version, fields, archive };
}

/** Packages of our own node_modules with all that they depend on, packed again. `at` is each one's place in a lock. */
export function realPackages(...names) {
  const locked = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages;
  const places = new Set(names.map((name) => `node_modules/${name}`));
  const find = (from, name) =>
    [`${from}/node_modules/${name}`, `node_modules/${name}`].find((place) => place in locked);
  for (const at of places) for (const name of Object.keys(locked[at].dependencies ?? {})) places.add(find(at, name));
  return [...places].map((at) => {
    const paths = readdirSync(join(ROOT, at), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(join(ROOT, at), join(entry.parentPath, entry.name)))
      .filter((path) => !/^node_modules|\.(d\.[cm]?ts|map)$/.test(path));
    const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(ROOT, at, path))]));
    const { name, version, dependencies } = JSON.parse(files['package.json']);
    return { ...npmPackage(`${name}@${version}`, files, { dependencies }), at };
  });
}

/** A package.json that asks for each package at the top of node_modules, and its package-lock.json. */
export function projectFiles(packages) {
  const top = packages.filter(({ name, at }) => !at || at === `node_modules/${name}`);
  const dependencies = Object.fromEntries(top.map(({ name, version }) => [name, `^${version}`]));
  const entries = packages.map(({ name, version, fields, archive, at = `node_modules/${name}`, locked }) => {
    const { dependencies, optionalDependencies, peerDependencies, os } = fields;
    const needs = { dependencies, optionalDependencies, peerDependencies, os };
    return [at, { version, integrity: integrityOf(archive), ...needs, ...locked }];
  });
  const lock = {
    lockfileVersion: 3,
    requires: true,
    packages: { '': { dependencies }, ...Object.fromEntries(entries) },
  };
  return { 'package.json': JSON.stringify({ dependencies }), 'package-lock.json': JSON.stringify(lock, null, 2) };
}

/**
 * `env` points a host at it, and away from the developer's own npm settings and cache. `files` are the project's.
 * `requests` lists the paths that were asked for, and `logins` the Authorization of each. With `login` it demands that
 * header. Handlers in `faults` answer first, each once. With `listedOnly`, archives lie where only listings say.
 */
export async function startMockRegistry(packages, { login, listedOnly = false } = {}) {
  const [requests, logins, faults] = [[], [], []];
  const pathOf = ({ name, version }) =>
    listedOnly ? `/download/${name}/${version}` : `/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
  const server = createServer((request, response) => {
    const { url, headers, method } = request;
    requests.push(url);
    logins.push(headers.authorization);
    if (faults.length > 0) return faults.shift()(request, response);
    if (method !== 'GET') return response.writeHead(405).end();
    if (login && headers.authorization !== login) return response.writeHead(401).end();
    const found = packages.find((one) => pathOf(one) === url);
    if (found) return response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(found.archive);
    const versions = packages
      .filter(({ name }) => url === `/${name.replace('/', '%2f')}`)
      .map((one) => [one.version, { dist: { tarball: origin + pathOf(one), integrity: integrityOf(one.archive) } }]);
    response.writeHead(versions.length > 0 ? 200 : 404, { 'content-type': 'application/json' });
    response.end(
      JSON.stringify(versions.length > 0 ? { versions: Object.fromEntries(versions) } : { error: 'Not found' }),
    );
  });
  const origin = `http://127.0.0.1:${await listening(server)}`;
  const folder = tempFolder();
  const env = {
    npm_config_registry: origin,
    npm_config_cache: join(folder, 'cache'),
    npm_config_userconfig: join(folder, 'npmrc'),
    npm_config_globalconfig: join(folder, 'global-npmrc'),
  };
  function stop() {
    server.close();
    server.closeAllConnections();
  }
  return { origin, env, files: projectFiles(packages), requests, logins, faults, stop };
}
