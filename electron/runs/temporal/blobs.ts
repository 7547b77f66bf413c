import { readFile, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Payload, PayloadCodec } from '@temporalio/common';
import { Failure, messageOf } from '#shared/failure';
import { decodeText, encodeText } from '#shared/text';
import { sha256 } from '../../base/digest';
import { writeDurably } from '../../base/durable';
import { KEEP_INLINE } from './protocol';

/** Half of the size at which Temporal starts to warn. */
const LARGE_BYTES = 128 * 1024;
/** In the metadata of a payload whose data is in the blob folder: that data's SHA-256. */
const BLOB = 'repertoire-blob';

/** Sends large payloads by way of a content-addressed folder. Without a folder, all stay inline. */
export function blobCodec(folder: string | undefined): PayloadCodec {
  async function encode(payload: Payload): Promise<Payload> {
    const { metadata, data } = payload;
    if (!folder || !data || data.length < LARGE_BYTES || metadata?.[KEEP_INLINE]) return payload;
    return { metadata: { ...metadata, [BLOB]: encodeText(await store(folder, data)) } };
  }

  async function decode(payload: Payload): Promise<Payload> {
    const { [BLOB]: digest, ...metadata } = payload.metadata ?? {};
    return digest ? { metadata, data: await load(folder, decodeText(digest)) } : payload;
  }

  const each = (convert: typeof encode) => (payloads: Payload[]) => Promise.all(payloads.map(convert));
  return { encode: each(encode), decode: each(decode) };
}

async function store(folder: string, data: Uint8Array): Promise<string> {
  const digest = sha256(data);
  const path = join(folder, digest);
  // One that is already there is touched, so that its age tells an operator when it was last needed.
  await utimes(path, new Date(), new Date())
    .catch(() => writeDurably(path, data))
    .catch((error) => {
      throw new Failure('blob_folder', `The blob folder ${folder} cannot be written to: ${messageOf(error)}`);
    });
  return digest;
}

async function load(folder: string | undefined, digest: string): Promise<Uint8Array> {
  const remedy = 'Give every worker the same shared folder with --blobs.';
  if (!folder) throw new Failure('missing_blob', `The run needs a blob, and this worker has no blob folder. ${remedy}`);
  const data = /^[0-9a-f]{64}$/.test(digest) && (await readFile(join(folder, digest)).catch(() => undefined));
  if (data && sha256(data) === digest) return data;
  throw new Failure('missing_blob', `The blob ${digest} is ${data ? 'damaged' : 'missing'} in ${folder}. ${remedy}`);
}
