import { statSync } from 'node:fs';
import { posix } from 'node:path';
import type { TemporalServer } from '#shared/contract/engines';
import { Failure } from '#shared/failure';
import { typedPath } from '../../base/paths';

const ADDRESS = /^(\[[0-9a-f:.]+\]|[\w.-]+)(:(\d{1,5}))?$/i;

/** Checks what a person typed, and makes its paths absolute, since it is stored with each run. */
export function settleServer({ address, namespace, taskQueue, tls, ...typed }: TemporalServer): TemporalServer {
  const [matched, , , port = 1] = ADDRESS.exec(address) ?? [];
  if (!matched || Number(port) < 1 || Number(port) > 65_535) {
    throw new Failure(
      'bad_address',
      `"${address}" is not a server's address. Write it as host:port, like localhost:7233.`,
    );
  }
  const [caFile, certFile, keyFile, blobs] = [typed.caFile, typed.certFile, typed.keyFile, typed.blobs].map(
    (path) => path && typedPath(path),
  );
  if (blobs && !statSync(blobs, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure('blob_folder', `The blob folder "${blobs}" does not exist. Make it, or mount it, first.`);
  }
  return { address, namespace, taskQueue, tls, caFile, certFile, keyFile, blobs };
}

/** A working folder as workers and clients both name it. It need not exist here, nor suit this system. */
export const workersFolder = (typed: string): string =>
  typed.startsWith('/') ? posix.resolve(typed) : typedPath(typed);
