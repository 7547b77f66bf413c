import { isIP, type LookupFunction, type Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { buildConnector } from 'undici';
import { messageOf } from '#shared/failure';
import { hostOf, portOf } from './addresses';
import { readTrust, secureContextOf, type Trust, trustRemedy } from './trust';
import { Blocked } from './unreachable';

export const CONNECT_MS = 15_000;

/** OpenSSL's ways of saying that no known authority signed a certificate. */
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED|CERT_SIGNATURE_FAILURE/;

/** Opens a connection, with TLS for HTTPS: over `tunnel`, or else to `addresses`, or else to the URL's host. */
export type Open = (url: URL, via?: { tunnel?: Socket; addresses?: string[] }) => Promise<Socket>;

const lookupOf =
  (addresses: string[]): LookupFunction =>
  (hostname, _options, answer) => {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    const error = found.length > 0 ? null : new Error(`${hostname} is not a name that can be found`);
    process.nextTick(answer, error, found);
  };

/** Every socket ends when `closing` aborts, even one that is still connecting. */
export function createSockets(env: NodeJS.ProcessEnv, closing: AbortSignal): Open {
  let trust: Trust | undefined;
  let secureContext: SecureContext | undefined;
  const currentTrust = (): Trust => (trust ??= readTrust(env));
  const open = new Set<Socket>();
  closing.addEventListener('abort', () => {
    for (const socket of open) socket.destroy(closing.reason);
  });

  function explain(error: NodeJS.ErrnoException, url: URL): Blocked {
    const { code = '', message } = error;
    const refused = (why: string): Blocked => new Blocked('certificate', `the certificate of ${url.hostname} ${why}`);
    if (UNTRUSTED.test(code)) return refused(`is not trusted (${message}). ${trustRemedy(currentTrust())}`);
    if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return refused('is for another name. Check the address');
    if (code === 'CERT_HAS_EXPIRED') return refused("has expired. Check this computer's clock, or tell its owner");
    if (code === 'CERT_NOT_YET_VALID') return refused("is not valid yet. Check this computer's clock");
    if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code)) {
      return new Blocked('bad_setting', `${url.host} does not speak HTTPS. Its address may need to start with http://`);
    }
    if (code === 'UND_ERR_CONNECT_TIMEOUT') return new Blocked('no_connection', `${url.host} did not answer in time`);
    return new Blocked('no_connection', messageOf(error));
  }

  return (url, { tunnel, addresses } = {}) =>
    new Promise((resolve, reject) => {
      closing.throwIfAborted();
      const { protocol, host } = url;
      if (protocol === 'https:') secureContext ??= secureContextOf(currentTrust());
      const lookup = addresses && lookupOf(addresses);
      const connect = buildConnector({ secureContext, lookup, autoSelectFamily: true, timeout: CONNECT_MS });
      const target = { protocol, host, hostname: hostOf(url), port: String(portOf(url)), httpSocket: tunnel };
      const settle: buildConnector.Callback = (...[error]) => (error ? reject(explain(error, url)) : resolve(socket));
      // The connector returns its socket at once, which its type does not say.
      const socket = connect(target, settle) as unknown as Socket;
      open.add(socket.once('close', () => open.delete(socket)));
    });
}
