const MiB = 1024 * 1024;

/** In characters or bytes. Node needs time that grows with the square of the smaller ones. */
export const NATIVE_LIMITS = {
  converted: 64 * MiB,
  query: 4 * MiB,
  url: 65_536,
  formatted: 65_536,
  segmented: 20_000,
  localeSettings: 2_000,
};

export function checkLength({ length }: { length: number }, limit: keyof typeof NATIVE_LIMITS, what: string): void {
  const most = NATIVE_LIMITS[limit];
  if (length > most) throw new RangeError(`${what} has a length of ${length}, and the limit in a program is ${most}.`);
}
