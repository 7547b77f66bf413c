import { skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type Download, type OfferedFile, UPLOAD_ENDED } from '#shared/contract/transfers';
import { Failure } from '#shared/failure';
import type { FileValue } from '#shared/files';
import { api, client, queryClient } from './client';
import { failureOf } from './failure';

/** The most of an upload that the page or the host has in memory. */
const PART_BYTES = 2 * 1024 * 1024;

/** Where the page can read a file, as in an `<img>`. It fails if the file is gone. */
export const useFile = (source: Download | undefined): UseQueryResult<OfferedFile> =>
  useQuery(api.transfers.offer.queryOptions({ input: source ?? skipToken }));

/** As far as `useFile` has heard. */
export function isKnownGone(file: FileValue): boolean {
  const { error } = queryClient.getQueryState(api.transfers.offer.queryKey({ input: file })) ?? {};
  return failureOf(error).code === 'unknown_file';
}

/** At most `limit` bytes. The rest is never sent. */
export async function readStart(address: string, limit: number, signal?: AbortSignal): Promise<Uint8Array> {
  const response = await fetch(address, { signal });
  if (!response.ok || !response.body) throw new Failure('unknown_file', await response.text());
  const reader = response.body.getReader();
  const start = new Uint8Array(limit);
  let length = 0;
  while (length < limit) {
    const { value } = await reader.read();
    if (!value) break;
    const wanted = value.subarray(0, limit - length);
    start.set(wanted, length);
    length += wanted.length;
  }
  await reader.cancel();
  return start.slice(0, length);
}

export async function saveFile(source: Download): Promise<void> {
  if (window.repertoire) return client.transfers.save(source);
  const { name, address } = await client.transfers.offer(source);
  download(name, address);
}

export function download(name: string, address: string): void {
  Object.assign(document.createElement('a'), { href: address, download: name }).click();
}

type UploadOptions = { signal: AbortSignal; onProgress(sentBytes: number): void };

/** The host keeps all of the file or none of it. */
export async function uploadFile(file: File, { signal, onProgress }: UploadOptions): Promise<FileValue> {
  const sending = new AbortController();
  const options = { signal: AbortSignal.any([signal, sending.signal]), onProgress };
  const announced = { name: file.name, mediaType: file.type || undefined, size: file.size };
  try {
    for await (const event of await client.transfers.upload(announced, { signal: options.signal })) {
      if ('file' in event) return event.file;
      sendParts(file, event.address, options).catch((error) => sending.abort(error));
    }
    throw connectionLost();
  } catch (error) {
    const cause = options.signal.reason ?? error;
    throw failureOf(cause).code === 'not_connected' ? connectionLost() : cause;
  } finally {
    sending.abort();
  }
}

async function sendParts(file: File, address: string, { signal, onProgress }: UploadOptions): Promise<void> {
  let sent = 0;
  do {
    const part = file.slice(sent, sent + PART_BYTES);
    const body = await part.arrayBuffer().catch(() => {
      throw new Failure('unreadable_file', 'It cannot be read. If it has changed or moved, choose it again.');
    });
    const response = await fetch(address, { method: 'PUT', body, signal }).catch(() => undefined);
    if (response?.status === UPLOAD_ENDED) return;
    if (!response?.ok) throw connectionLost();
    sent += part.size;
    onProgress(sent);
  } while (sent < file.size);
}

const connectionLost = (): Failure => new Failure('not_connected', 'The connection to Repertoire was lost.');
