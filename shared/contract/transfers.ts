import { z } from 'zod';
import type { FileValue } from '../files';
import { returns, streams } from './procedure';

/** Bytes never pass through the contract. It hands out addresses under this path of the page's own origin. */
export const FILES_PATH = '/files/';

/** How a part of an upload is answered once the upload has ended. Its stream of events says why. */
export const UPLOAD_ENDED = 410;

const size = z.number().int().nonnegative();

const source = z.union([
  z.object({ $file: z.string(), name: z.string(), media_type: z.string(), size }),
  z.object({ run: z.string(), path: z.string() }),
]);

/** A stored file, or one of a run's `artifacts`, which is read from its folder as it is now. */
export type FileSource = z.infer<typeof source>;

const download = z.union([
  source,
  z.object({ exportOf: z.string() }),
  z.object({ changedBy: z.string(), path: z.string(), digest: z.string() }),
]);

/** Such a file, the export of a run with its files as an archive, or one side of an image that a run changed. */
export type Download = z.infer<typeof download>;

/** The address opens this one file, until the host stops. */
export type OfferedFile = Omit<FileValue, '$file'> & { address: string };

/** First the address to which the parts are PUT, one after another. Then the file, once all of it is stored. */
export type UploadEvent = { address: string } | { file: FileValue };

export const transfers = {
  /** The upload lasts as long as this call, so a page that cancels, reloads or closes leaves nothing behind. */
  upload: streams<UploadEvent>().input(z.object({ name: z.string().min(1), mediaType: z.string().optional(), size })),
  /** Fails if the file is gone. */
  offer: returns<OfferedFile>().input(download),
  /** Asks where to, with the desktop app's dialog. A browser downloads the file's address instead. */
  save: returns<void>().input(download),
};
