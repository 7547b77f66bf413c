import { InvalidArgumentError } from 'commander';
import { LIMITS } from '#shared/limits';
import { readBytes } from '../../input-file';

const SECONDS_IN = { s: 1, m: 60, h: 3600, d: 86_400 };
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

/** The argument itself, or the file that follows an @. */
export const bytesOf = async (text: string): Promise<Uint8Array> =>
  text.startsWith('@') ? readBytes(text.slice(1), LIMITS.valueBytes) : Buffer.from(text);

export function parseWhole(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function parseDuration(text: string): number {
  const [, amount, unit] = /^(\d{1,9})([smhd])$/.exec(text) ?? [];
  if (amount) return Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
  throw new InvalidArgumentError('Write a number and s, m, h or d, such as 15m.');
}

/** Such as `mon-fri`, `sat,sun` or `1,3,5`. */
export function parseWeekdays(text: string): number[] {
  const days = text.split(',').flatMap((part) => {
    const ends = part.split('-').map(weekdayOf);
    const [from = 0, to = from] = ends;
    if (ends.length > 2 || to < from) throw new InvalidArgumentError('A range goes from mon towards sun.');
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  });
  return [...new Set(days)].sort();
}

function weekdayOf(text: string): number {
  const name = text.trim().toLowerCase();
  const day = /^[1-7]$/.test(name) ? Number(name) : WEEKDAYS.indexOf(name) + 1;
  if (day > 0) return day;
  throw new InvalidArgumentError(`"${text}" is not one of ${WEEKDAYS.join(', ')}, or 1 to 7 from Monday.`);
}

export function parseHeader(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([\w-]+)=(.*)$/s.exec(text) ?? [];
  if (name) return { ...earlier, [name]: value };
  throw new InvalidArgumentError('Write it as NAME=VALUE.');
}
