import { InvalidArgumentError } from 'commander';
import { spanOfDay } from '#shared/days';

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;

export function parseDay(text: string): { since: number; until: number } {
  const span = spanOfDay(text);
  if (span) return span;
  throw new InvalidArgumentError('Write a real date, such as 2027-01-31.');
}

export function parseTime(text: string): number {
  const [time, day] = [Date.parse(text), RFC_3339.exec(text)?.[1]];
  // The parser rolls 30 February over into March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return time;
  throw new InvalidArgumentError('Write a real date and time with its offset, such as 2027-01-31T09:00:00Z.');
}
