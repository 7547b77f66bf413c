// The way of bytes between the window and the host. Only a page that holds the contract can get an address, and each
// address is good for one file, so none needs the API's token.
import { createHmac, randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import type { Service } from '#shared/contract/procedure';
import { type Download, FILES_PATH, type transfers } from '#shared/contract/transfers';
import { Failure, messageOf } from '#shared/failure';
import { safeFileName } from '#shared/file-names';
import { canonicalJson } from '#shared/json';
import { mediaTypeOf } from '#shared/media-types';
import { writeDurably } from '../base/durable';
import type { Changes } from '../changes/undo';
import type { Files } from '../files';
import type { Foundation } from '../foundation';
import { artifactPath } from '../runs/views/artifacts';
import { download, encodeName, type FoundFile } from './download';
import { createUploads } from './uploads';

export interface Transfers extends Service<typeof transfers> {
  /** Answers a request under `FILES_PATH`, for the loopback server and the desktop app alike. */
  respond(request: Request): Promise<Response>;
}

export function createTransfers(deps: Foundation & { files: Files; changes: Changes }): Transfers {
  const { db, platform, files, changes } = deps;
  const uploads = createUploads(files.receive);
  const offered = new Map<string, Download>();
  const key = randomBytes(32);

  async function find(source: Download): Promise<FoundFile> {
    if ('exportOf' in source) return (await import('./export-archive')).exportArchive({ db, files }, source.exportOf);
    if ('changedBy' in source) return inMemory(source.path, await changes.picture({ ...source, id: source.changedBy }));
    if ('run' in source) return onDisk(await artifactPath(db, source.run, source.path));
    return { ...source, bytes: files.open(source) };
  }

  return {
    upload: uploads.upload,
    async offer(source) {
      const { name, media_type, size } = await find(source);
      // The same each time, so that an image on the screen is not loaded again.
      const ticket = createHmac('sha256', key).update(canonicalJson(source)).digest('base64url');
      offered.set(ticket, source);
      return { name, media_type, size, address: `${FILES_PATH}${ticket}/${encodeName(name)}` };
    },
    async save(source) {
      if (!platform.pickSavePath) throw new Failure('no_dialog', 'Only the desktop app can ask where to save a file.');
      const file = await find(source);
      const path = await platform.pickSavePath(safeFileName(file.name));
      if (path) await writeDurably(path, file.bytes);
    },
    async respond(request) {
      const [ticket = ''] = new URL(request.url).pathname.slice(FILES_PATH.length).split('/');
      if (request.method === 'PUT') return uploads.takePart(ticket, request);
      const source = request.method === 'GET' && offered.get(ticket);
      if (!source) return notFound('This address has expired. Open the file from Repertoire again.');
      return find(source).then(download, (error) => notFound(messageOf(error)));
    },
  };
}

function inMemory(path: string, bytes: Uint8Array): FoundFile {
  return { name: basename(path), media_type: mediaTypeOf(path), size: bytes.length, bytes: Readable.from([bytes]) };
}

async function onDisk(path: string): Promise<FoundFile> {
  const found = await stat(path);
  if (!found.isFile())
    throw new Failure('not_a_file', `${path} is ${found.isDirectory() ? 'a folder' : 'not a file'}.`);
  const { size } = found;
  async function* read(): AsyncGenerator<Uint8Array> {
    // A log may still be growing, and a response must be as long as it said.
    if (size > 0) yield* createReadStream(path, { end: size - 1 });
  }
  return { name: basename(path), media_type: mediaTypeOf(path), size, bytes: read() };
}

const notFound = (message: string): Response =>
  new Response(message, { status: 404, headers: { 'X-Content-Type-Options': 'nosniff' } });
