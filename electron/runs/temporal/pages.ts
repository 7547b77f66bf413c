import type { RunStatus } from '#shared/contract/runs';
import { decodeText, encodeText } from '#shared/text';

/** `isClosed` says that the server has shown the workflow as ended. */
export type PageRequest = { after: number; offset: number; isClosed?: boolean };

/** A slice of the JSON of some entries: the oldest that are newer than the request's `after`. */
export interface Page {
  slice: Uint8Array;
  /** Of all the slices together. */
  length: number;
  /** Slices belong together only if they have the same one. */
  tag: string;
  /** With the newest entries: the status of each run that has not ended. */
  live?: { heard: number; revision: number; statuses: Record<string, RunStatus> };
}

const NEWLINE = 0x0a;

/** A line of JSON, and then the slice as it is: as a JSON string it could double in size. */
export function encodePage({ slice, ...head }: Page): Uint8Array {
  const line = encodeText(`${JSON.stringify(head)}\n`);
  const bytes = new Uint8Array(line.length + slice.length);
  bytes.set(line);
  bytes.set(slice, line.length);
  return bytes;
}

export function decodePage(bytes: Uint8Array): Page {
  const end = bytes.indexOf(NEWLINE);
  return { ...JSON.parse(decodeText(bytes.subarray(0, end))), slice: bytes.subarray(end + 1) };
}
