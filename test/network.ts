// A company's network on loopback: a proxy, and servers whose certificates its own authority has signed.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createTcpServer, isIP } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';
import { tempFolder } from './files';

const KEYS = { keyType: 'ec', algorithm: 'sha256' };

let made: ReturnType<typeof generate> | undefined;

/** Its key exists only in this process. */
export function authority() {
  made ??= generate([{ name: 'commonName', value: 'Test authority' }], {
    ...KEYS,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  return made;
}

export const authorityFile = async () => join(tempFolder({ 'ca.pem': (await authority()).cert }), 'ca.pem');

export async function certificateFor(names, options = {}) {
  const ca = await authority();
  const altNames = names.map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name }));
  const { private: key, cert } = await generate([{ name: 'commonName', value: names[0] }], {
    ...KEYS,
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: 'subjectAltName', altNames }],
    ...options,
  });
  return { key, cert };
}

/** Starts a server on loopback until the test ends, and gives its port. */
export async function listening(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function splice(client, port) {
  const server = connect(port, '127.0.0.1');
  client.on('error', () => server.destroy()).pipe(server);
  server.on('error', () => client.destroy()).pipe(client);
}

/** Puts TLS in front of a loopback server, and gives the port. */
export const secured = async (origin, certificate) =>
  listening(createTlsServer(certificate, (client) => splice(client, Number(new URL(origin).port))));

/**
 * Makes loopback servers stand for hosts on the internet, given as `{ 'api.openai.com': mock.origin }`. A host with the
 * returned `env` reaches them over HTTPS or HTTP through the proxy, which leads nowhere else.
 *
 * Like Squid, the proxy opens tunnels only to port 443. `login` is the `user:password` that it asks for, and `secure`
 * makes it speak TLS itself. The hosts in `plainOnly` have no HTTPS. `seen` lists what the proxy was asked.
 */
export async function internet(sites, { login = '', secure = false, plainOnly = [] } = {}) {
  const certificate = await certificateFor([...Object.keys(sites), '127.0.0.1']);
  const ports = new Map();
  for (const [name, origin] of Object.entries(sites)) {
    ports.set(`${name}:80`, Number(new URL(origin).port)).set(`${name}:443`, await secured(origin, certificate));
  }
  for (const name of plainOnly) ports.delete(`${name}:443`);
  const seen = [];

  function statusFor({ method, url, headers }, target) {
    seen.push(`${method} ${url}`);
    if (login && headers['proxy-authorization'] !== `Basic ${Buffer.from(login).toString('base64')}`) return 407;
    if (method === 'CONNECT' && !target.endsWith(':443')) return 403;
    return ports.has(target) ? 200 : 503;
  }

  const proxy = (secure ? createSecureServer(certificate) : createServer())
    .on('connect', (request, client) => {
      const status = statusFor(request, request.url);
      client.write(`HTTP/1.1 ${status} -\r\n\r\n`);
      if (status === 200) splice(client, ports.get(request.url));
      else client.end();
    })
    .on('request', (request, response) => {
      const { host, hostname, port, pathname, search } = new URL(request.url);
      const target = `${hostname}:${port || 80}`;
      const status = statusFor(request, target);
      if (status !== 200) return response.writeHead(status).end();
      const { 'proxy-authorization': _, ...headers } = { ...request.headers, host };
      const onward = { host: '127.0.0.1', port: ports.get(target), path: pathname + search, method: request.method };
      request.pipe(
        send({ ...onward, headers }, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))).on(
          'error',
          () => response.destroy(),
        ),
      );
    });
  const address = `127.0.0.1:${await listening(proxy)}`;
  const credentials = login && `${login.split(':').map(encodeURIComponent).join(':')}@`;
  const url = `${secure ? 'https' : 'http'}://${credentials}${address}`;

  /** The same hosts behind a SOCKS5 proxy (RFC 1928, with the login of RFC 1929). Gives its address. */
  async function socks() {
    const server = createTcpServer(async (client) => {
      const exchange = async (...bytes) => {
        client.write(Buffer.from(bytes));
        return (await once(client, 'data').catch(() => new Promise(() => {})))[0];
      };
      const methods = (await exchange()).subarray(2);
      if (login && !methods.includes(2)) return client.end(Buffer.from([5, 0xff]));
      let message = await exchange(5, login ? 2 : 0);
      if (login) {
        const end = 2 + message[1];
        const given = `${message.subarray(2, end)}:${message.subarray(end + 1)}`;
        if (given !== login) return client.end(Buffer.from([1, 1]));
        message = await exchange(1, 0);
      }
      const host = message[3] === 3 ? message.subarray(5, -2) : message.subarray(4, 8).join('.');
      const target = `${host}:${message.readUInt16BE(message.length - 2)}`;
      seen.push(`SOCKS ${target}`);
      client.write(Buffer.from([5, ports.has(target) ? 0 : 4, 0, 1, 0, 0, 0, 0, 0, 0]));
      if (ports.has(target)) splice(client, ports.get(target));
    });
    return `127.0.0.1:${await listening(server)}`;
  }

  return {
    address,
    seen,
    socks,
    env: { HTTPS_PROXY: url, HTTP_PROXY: url, NODE_EXTRA_CA_CERTS: await authorityFile() },
  };
}
