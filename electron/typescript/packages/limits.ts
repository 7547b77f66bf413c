const MiB = 1024 * 1024;

/** For one package. */
export const ARCHIVE_LIMITS = {
  packedBytes: 64 * MiB,
  unpackedBytes: 256 * MiB,
  /** As long as npm waits. */
  downloadMs: 5 * 60_000,
} as const;
