import { STATUS_CODES } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { type buildConnector, Client } from 'undici';
import { messageOf } from '#shared/failure';
import { describeProxy, type ProxyServer } from './proxies';
import { CONNECT_MS, type Open } from './sockets';
import { Blocked } from './unreachable';

type Destination = { host: string; port: number };

const SOCKS_PORT = 1080;

/** The proxy has to look up and reach the server before it can answer. */
const TUNNEL_MS = 2 * CONNECT_MS;

export const isSocks = ({ url }: ProxyServer): boolean => url.protocol.startsWith('socks');

/** A way to get a socket, in the form that undici takes. */
export const connectorOf =
  (connect: (target: URL) => Promise<Socket>): buildConnector.connector =>
  ({ protocol, host }, done) =>
    void connect(new URL(`${protocol}//${host}`)).then(
      (socket) => done(null, socket),
      (error) => done(error, null),
    );

export function proxyHeaders({ login }: ProxyServer): Record<string, string> {
  if (!login) return {};
  return { 'proxy-authorization': `Basic ${Buffer.from(`${login.user}:${login.password}`).toString('base64')}` };
}

export function loginRefused(proxy: ProxyServer, status = ' with 407'): Blocked {
  const { login, variable = 'HTTPS_PROXY and HTTP_PROXY', url } = proxy;
  const remedy = login
    ? `it did not accept the user name and password. Check them in ${variable}`
    : `it wants a user name and password. Set ${variable} to ${url.protocol}//user:password@${url.host}`;
  return new Blocked('proxy_login', `the proxy ${describeProxy(proxy)} answered${status}: ${remedy}`);
}

function proxyDown(proxy: ProxyServer, cause: string): Blocked {
  const remedy = `Check that it is running, or correct ${proxy.variable ?? 'those settings'}`;
  return new Blocked('proxy_down', `the proxy ${describeProxy(proxy)} cannot be used: ${cause}. ${remedy}`);
}

function tunnelRefused(proxy: ProxyServer, answer: string, isByRule: boolean): Blocked {
  const said = `the proxy ${describeProxy(proxy)} answered ${answer}`;
  return isByRule
    ? new Blocked('proxy_refusal', `${said}. Ask its administrator to allow this host, or list the host in NO_PROXY`)
    : new Blocked('no_connection', `${said}. Check the address, or list the host in NO_PROXY if it needs no proxy`);
}

export async function reachProxy(proxy: ProxyServer, open: Open): Promise<Socket> {
  const { hostname, port } = proxy.url;
  try {
    return await open(isSocks(proxy) ? new URL(`http://${hostname}:${port || SOCKS_PORT}`) : proxy.url);
  } catch (error) {
    throw error instanceof Blocked && error.obstacle === 'no_connection' ? proxyDown(proxy, error.message) : error;
  }
}

async function httpTunnel(proxy: ProxyServer, socket: Socket, { host, port }: Destination): Promise<Socket> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const client = new Client(proxy.url, { connect: connectorOf(async () => socket), headersTimeout: TUNNEL_MS });
  const answer = await client
    .connect({ path, headers: { ...proxyHeaders(proxy), host: path } })
    .catch((error) => Promise.reject(proxyDown(proxy, `it gave no HTTP answer (${messageOf(error)})`)))
    .finally(() => client.destroy());
  const status = answer.statusCode;
  if (status >= 200 && status < 300) return socket;
  if (status === 407) throw loginRefused(proxy);
  const mayPass = [408, 429, 500, 502, 503, 504].includes(status);
  throw tunnelRefused(proxy, `${status} ${STATUS_CODES[status] ?? ''}`.trim(), !mayPass);
}

async function socksTunnel(proxy: ProxyServer, socket: Socket, destination: Destination): Promise<Socket> {
  const { SocksClient } = await import('socks');
  const { url, login } = proxy;
  const type = url.protocol.startsWith('socks4') ? 4 : 5;
  const server = {
    host: url.hostname,
    port: SOCKS_PORT,
    type,
    userId: login?.user,
    password: login?.password,
  } as const;
  const request = { command: 'connect', proxy: server, destination, timeout: TUNNEL_MS } as const;
  try {
    return (await SocksClient.createConnection({ ...request, existing_socket: socket })).socket;
  } catch (error) {
    // Only the words are kept: the error also holds the password.
    const said = messageOf(error);
    if (/authentication/i.test(said)) throw loginRefused(proxy, '');
    const [, reason] = /rejected connection - \(?(\w+)/.exec(said) ?? [];
    throw reason ? tunnelRefused(proxy, reason, reason === 'NotAllowed') : proxyDown(proxy, said);
  }
}

/** A connection through the proxy, which carries bytes to the destination and back. */
export async function openTunnel(proxy: ProxyServer, destination: Destination, open: Open): Promise<Socket> {
  const socket = await reachProxy(proxy, open);
  try {
    return await (isSocks(proxy) ? socksTunnel : httpTunnel)(proxy, socket, destination);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
