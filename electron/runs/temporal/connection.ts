import { readFileSync } from 'node:fs';
import { Client, Connection, isGrpcServiceError, type TLSConfig } from '@temporalio/client';
import { defaultFailureConverter, type LoadedDataConverter } from '@temporalio/common';
import type { TemporalServer } from '#shared/contract/engines';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { blobCodec } from './blobs';
import { payloadConverter } from './payloads';

const DEADLINE_MS = 10_000;
export const GRPC = {
  deadlineExceeded: 4,
  notFound: 5,
  permissionDenied: 7,
  unavailable: 14,
  unauthenticated: 16,
} as const;

export interface Link {
  client: Client;
  /** Bounds a request in time, and turns its errors into failures that name the server. */
  call<Result>(request: () => Promise<Result>, deadlineMs?: number): Promise<Result>;
  /** The workers that have lately asked this queue for work. */
  workers(taskQueue: string): Promise<string[]>;
  close(): Promise<void>;
}

/** The same for a client and a worker. The key is never sent in the clear. */
export function connectionOptions(
  server: TemporalServer,
  apiKey: string | undefined,
): { address: string; tls: TLSConfig | false; apiKey?: string } {
  const { address, tls, caFile, certFile, keyFile } = server;
  if (!tls) return { address, tls };
  if (!certFile !== !keyFile) throw new Failure('bad_tls', 'A client certificate and its key go together. Give both.');
  const serverRootCACertificate = caFile === undefined ? undefined : readPem(caFile);
  const clientCertPair = certFile && keyFile ? { crt: readPem(certFile), key: readPem(keyFile) } : undefined;
  return { address, apiKey, tls: { serverRootCACertificate, clientCertPair } };
}

function readPem(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new Failure('bad_tls', `${path} cannot be read: ${messageOf(error)}`);
  }
}

/** It connects at its first request, and again by itself after a break. */
export function openLink(server: TemporalServer, apiKey: string | undefined): Link {
  const { namespace, blobs } = server;
  const connection = Connection.lazy({
    ...connectionOptions(server, apiKey),
    // No retries here: a person should hear of a fault at once, and a run that is followed is tried again anyway.
    interceptors: [],
    channelArgs: { 'grpc.max_reconnect_backoff_ms': 1_000, 'grpc.use_local_subchannel_pool': 1 },
  });
  const dataConverter: LoadedDataConverter = {
    payloadConverter,
    failureConverter: defaultFailureConverter,
    payloadCodecs: [blobCodec(blobs)],
  };
  const inFlight = new Set<AbortController>();

  async function call<Result>(request: () => Promise<Result>, deadlineMs = DEADLINE_MS): Promise<Result> {
    const controller = new AbortController();
    inFlight.add(controller);
    try {
      return await connection.withDeadline(Date.now() + deadlineMs, () =>
        connection.withAbortSignal(controller.signal, request),
      );
    } catch (error) {
      throw explain(server, error);
    } finally {
      inFlight.delete(controller);
    }
  }

  return {
    client: new Client({ connection, namespace, dataConverter }),
    call,
    async workers(name) {
      const request = { namespace, taskQueue: { name }, taskQueueType: 1 };
      const { pollers } = await call(() => connection.workflowService.describeTaskQueue(request));
      return pollers.map(({ identity }) => identity ?? '').sort();
    },
    close() {
      // Closing alone would wait for a query that no worker answers.
      for (const controller of inFlight) controller.abort();
      return connection.close();
    },
  };
}

/** The SDK wraps some errors of the transport, and not others. */
export function grpcCause(error: unknown): { code: number; details: string } | undefined {
  if (isGrpcServiceError(error)) return error;
  return error instanceof Error ? grpcCause(error.cause) : undefined;
}

const REASONS: [RegExp, string][] = [
  [/ECONNREFUSED/, 'nothing listens there'],
  [/Name resolution failed|ENOTFOUND/, 'that name is not known'],
  [/Deadline exceeded/i, 'it did not answer in time'],
  [/wrong version number/, 'it does not use TLS'],
  [/certificate required/, 'it asks for a client certificate'],
  [/self.signed|unable to verify|local issuer/, 'its certificate was signed by an authority that is not known here'],
];

/** gRPC wraps a socket's or OpenSSL's words in its own. */
function plainly(details: string): string {
  const [, reason] = REASONS.find(([pattern]) => pattern.test(details)) ?? [];
  return reason ?? details.replace(/^.*Last error: (Error: )?|[.\s]*(Resolution note:.*)?$/gs, '');
}

function explain({ address, namespace }: TemporalServer, error: unknown): unknown {
  const cause = grpcCause(error);
  if (!cause || isFailure(error)) return error;
  const details = plainly(cause.details);
  if (cause.code === GRPC.unauthenticated || cause.code === GRPC.permissionDenied) {
    return new Failure('temporal_denied', `Temporal at ${address} refused access: ${details}. Check the API key.`);
  }
  if (cause.code === GRPC.notFound) {
    return new Failure('temporal_namespace', `Temporal at ${address} has no namespace "${namespace}".`);
  }
  const remedy = 'Check that it is running, and the address and TLS settings.';
  return new Failure('temporal_unreachable', `Temporal at ${address} cannot be reached: ${details}. ${remedy}`);
}
