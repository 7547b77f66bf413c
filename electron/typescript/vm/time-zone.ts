const DAY_MS = 86_400_000;
const LAST_DATE_MS = 8.64e15;
const MOST_DAYS_KEPT = 10_000;

/** Offsets are in milliseconds, east of Greenwich. */
export interface TimeZone {
  offsetAt(instant: number): number;
  /** For a time on the local clock. One that is skipped or repeated takes the earlier offset, as JavaScript says. */
  offsetOfLocal(shown: number): number;
}

export function createTimeZone(timeZone: string): TimeZone {
  if (timeZone === 'UTC') return { offsetAt: () => 0, offsetOfLocal: () => 0 };
  let format: Intl.DateTimeFormat | undefined;
  const byDay = new Map<number, number>();

  function lookUp(instant: number): number {
    format ??= new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    const text = format.format(Math.min(Math.max(instant, -LAST_DATE_MS), LAST_DATE_MS));
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(?:(\D)(\d+):(\d+)(?::(\d+))?)?/.exec(text) ?? [];
    const size = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    return sign === '+' ? size : 0 - size;
  }

  function atStartOf(day: number): number {
    if (byDay.size > MOST_DAYS_KEPT) byDay.clear();
    const offset = byDay.get(day) ?? lookUp(day * DAY_MS);
    byDay.set(day, offset);
    return offset;
  }

  function offsetAt(instant: number): number {
    const day = Math.floor(instant / DAY_MS);
    const offset = atStartOf(day);
    return offset === atStartOf(day + 1) ? offset : lookUp(instant);
  }

  return {
    offsetAt,
    offsetOfLocal(shown) {
      const [before, after] = [offsetAt(shown - DAY_MS), offsetAt(shown + DAY_MS)];
      return offsetAt(shown - before) !== before && offsetAt(shown - after) === after ? after : before;
    },
  };
}
