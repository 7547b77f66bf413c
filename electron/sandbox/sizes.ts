import { Failure } from '#shared/failure';
import type { SandboxRequest } from './sandbox';

const KIB = 1024;
const POINTER_BYTES = 8;

/** What a system hands to a new process, less room for the sandbox's own arguments. Bubblewrap limits the count. */
const LIMITS: Partial<Record<NodeJS.Platform, { each?: number; count?: number; total: number }>> = {
  linux: { each: 128 * KIB - 1, count: 8_500, total: 2_000 * KIB },
  darwin: { total: 1_000 * KIB },
};

const figure = (count: number): string => count.toLocaleString('en');

export const tooLargeToStart = (cause: string): Failure =>
  new Failure('too_large', `${cause} Nothing was run. Put the data in a file, and pass its name.`);

/** Refuses what the system would, and says which part is at fault. */
export function checkSizes({ argv, env }: Pick<SandboxRequest, 'argv' | 'env'>): void {
  const { each = Infinity, count = Infinity, total = Infinity } = LIMITS[process.platform] ?? {};
  if (argv.length > count) {
    throw tooLargeToStart(`The command has ${figure(argv.length)} arguments, over the limit of ${figure(count)}.`);
  }
  const parts = [
    ...argv.map((text, index) => ({ name: `Argument ${index}`, bytes: Buffer.byteLength(text) })),
    ...Object.entries(env).map((pair) => ({
      name: `The variable ${pair[0]}`,
      bytes: Buffer.byteLength(pair.join('=')),
    })),
  ];
  const long = parts.find(({ bytes }) => bytes > each);
  if (long) throw tooLargeToStart(`${long.name} has ${figure(long.bytes)} bytes, over the limit of ${figure(each)}.`);
  const sum = parts.reduce((before, { bytes }) => before + bytes + 1 + POINTER_BYTES, 0);
  if (sum > total) {
    throw tooLargeToStart(`The arguments and variables take ${figure(sum)} bytes, over the limit of ${figure(total)}.`);
  }
}
