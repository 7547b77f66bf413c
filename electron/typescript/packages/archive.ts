// A package's archive is read into memory. No name in it ever reaches the file system.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { Failure, messageOf } from '#shared/failure';
import { joinPaths } from '#shared/formats/source-paths';
import { tooLarge } from '../../base/bounded';
import { createPace } from '../../base/pace';
import { ARCHIVE_LIMITS } from './limits';

/** By their paths in the package. */
export type PackageFiles = ReadonlyMap<string, Buffer>;

const SLICE_BYTES = 64 * 1024;

export async function unpack(label: string, archive: Buffer): Promise<PackageFiles> {
  const damaged = (cause: string): Failure =>
    new Failure('bad_package', `${label} is not an archive that npm would make: ${cause}.`);
  const tar = await promisify(gunzip)(archive, { maxOutputLength: ARCHIVE_LIMITS.unpackedBytes }).catch((error) => {
    if (error.code !== 'ERR_BUFFER_TOO_LARGE') throw damaged(messageOf(error));
    throw tooLarge(`Unpacked, ${label}`, ARCHIVE_LIMITS.unpackedBytes);
  });
  // The parser would unpack this too, without the limit.
  if (tar[0] === 0x1f && tar[1] === 0x8b) throw damaged('it is compressed twice');

  const files = new Map<string, Buffer>();
  let fault: string | undefined;
  const parser = new Parser({ brotli: false, zstd: false, onReadEntry: (entry) => keep(entry, files) });
  parser.on('warn', (code, message) => {
    if (code === 'TAR_BAD_ARCHIVE') fault ??= message;
  });
  const pace = createPace();
  for (let start = 0; start < tar.length; start += SLICE_BYTES) {
    parser.write(tar.subarray(start, start + SLICE_BYTES));
    await pace();
  }
  parser.end();
  if (fault) throw damaged(fault);
  return files;
}

/** As npm does, this drops the top folder, whatever its name, and passes over links. */
function keep(entry: ReadEntry, files: Map<string, Buffer>): void {
  const path = joinPaths(...entry.path.split('/').slice(1));
  if (!entry.type.endsWith('File') || path.startsWith('../')) return void entry.resume();
  const chunks: Buffer[] = [];
  entry.on('end', () => files.set(path, Buffer.concat(chunks)));
  entry.on('data', (chunk) => chunks.push(chunk));
}
