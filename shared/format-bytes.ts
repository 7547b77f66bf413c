const UNITS = ['KiB', 'MiB', 'GiB', 'TiB'];

/** Such as `512 B`, `3.4 MiB` or `120 GiB`. */
export function formatBytes(bytes: number): string {
  const power = Math.min(UNITS.length, Math.floor(Math.log2(bytes) / 10));
  if (power < 1) return `${bytes} B`;
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${UNITS[power - 1]}`;
}
