import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer, type IncomingHttpHeaders } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder } from '../files';

const UNAUTHENTICATED = 16;

/** An authority, and two certificates that it has signed. */
function makeCertificates() {
  const cwd = tempFolder();
  const make = (name: string, ...more: string[]) =>
    execFileSync(
      'openssl',
      [
        ...`req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`.split(' '),
        ...['-keyout', `${name}.key`, '-out', `${name}.pem`, ...more],
      ],
      { cwd, stdio: 'pipe' },
    );
  const signed = '-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost';
  make('ca');
  for (const name of ['server', 'client']) make(name, ...signed.split(' '));
  return (file: string) => join(cwd, file);
}

/**
 * The development server has neither TLS nor keys, so this stands in front of it as a deployment's gateway would. It
 * asks for a client certificate, and for the key as a bearer token.
 */
export async function startGateway(behind: string, apiKey: string) {
  const path = makeCertificates();
  const [ca, cert, key] = ['ca.pem', 'server.pem', 'server.key'].map((file) => readFileSync(path(file)));
  const upstream = connect(`http://${behind}`);
  const gateway = createSecureServer({ ca, cert, key, requestCert: true });
  gateway.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { 'grpc-status': UNAUTHENTICATED, 'grpc-message': 'Wrong key' };
      return stream.respond({ 'content-type': 'application/grpc', ...refusal }, { endStream: true });
    }
    const request = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    let trailers: IncomingHttpHeaders = {};
    stream.on('close', () => request.destroy()).pipe(request);
    stream.on('wantTrailers', () => stream.sendTrailers(trailers));
    request.on('trailers', (received) => (trailers = received));
    request.on('response', (response) => {
      if (stream.destroyed) return;
      const endStream = 'grpc-status' in response;
      stream.respond(response, { endStream, waitForTrailers: !endStream });
      if (!endStream) request.pipe(stream);
    });
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    upstream.destroy();
    gateway.close();
  });
  const address = `localhost:${(gateway.address() as AddressInfo).port}`;
  return { address, tls: true, caFile: path('ca.pem'), certFile: path('client.pem'), keyFile: path('client.key') };
}
