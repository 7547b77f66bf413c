import { Cron } from 'croner';
import type { ScheduleRule, Timing } from '#shared/contract/triggers';
import { Failure, messageOf } from '#shared/failure';
import { zoneNamed } from './zone';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** Narrower than what croner takes, which includes seconds, years and single dates. */
const CRON_SHAPE = /^(@[a-z]+|[^\s:]+(\s+[^\s:]+){4})$/i;

/** The position of a schedule whose pattern has no more times. */
export const NEVER = Number.MAX_SAFE_INTEGER;

type Clocked = Exclude<Timing, { kind: 'interval' }>;

/** The slot after a given one. Previews and firings both walk with this, so they cannot disagree. */
function stepper(timing: Timing): (slot: number) => number {
  if (timing.kind === 'interval') return (slot) => slot + timing.seconds * 1000;
  const zone = zoneNamed(timing.timezone);
  // Matched against wall times: croner's own rules for a clock change differ from one pattern to another.
  const pattern = patternOf(timing);
  return (slot) => {
    for (let wall = pattern.nextRun(new Date(zone.wallAt(slot))); wall; wall = pattern.nextRun(wall)) {
      const instant = zone.instantOf(wall.getTime());
      if (instant > slot) return instant;
    }
    return NEVER;
  };
}

function patternOf(timing: Clocked): Cron {
  const expression = timing.kind === 'cron' ? timing.expression : calendarExpression(timing);
  try {
    if (!CRON_SHAPE.test(expression.trim()))
      throw new Error('It needs five fields: minute, hour, day, month and weekday.');
    return new Cron(expression.trim(), { utcOffset: 0, mode: '5-part' });
  } catch (error) {
    const cause = messageOf(error).replace(/^Cron\w*: /, '');
    throw new Failure('bad_trigger', `"${expression}" is not a cron expression such as "30 9 * * MON-FRI": ${cause}`);
  }
}

function calendarExpression({ time, weekdays }: Timing & { kind: 'calendar' }): string {
  const [hour, minute] = time.split(':').map(Number);
  return `${minute} ${hour} * * ${weekdays.join(',') || '*'}`;
}

/** The start itself or one interval from now; by the clock, the first match from the start or after now. */
export function firstSlot({ timing, startsAt }: Pick<ScheduleRule, 'timing' | 'startsAt'>, now: number): number {
  if (timing.kind === 'interval') return startsAt ?? stepper(timing)(now - (now % 1000));
  const slot = stepper(timing)(startsAt === undefined ? now : startsAt - 1);
  if (slot === NEVER) throw new Failure('bad_trigger', 'No date matches this expression. Check its day and month.');
  return slot;
}

/** The first slot after `now`, on the grid that `slot` lies on. */
export function slotAfter(timing: Timing, slot: number, now: number): number {
  if (slot > now) return slot;
  if (timing.kind !== 'interval') return stepper(timing)(now);
  const interval = timing.seconds * 1000;
  return now - ((now - slot) % interval) + interval;
}

export function slotsFrom(timing: Timing, first: number, count: number): number[] {
  const step = stepper(timing);
  const slots: number[] = [];
  for (let slot = first; slots.length < count && slot !== NEVER; slot = step(slot)) slots.push(slot);
  return slots;
}

/** How many slots lie from `first` to `now`, and the last two. Counting by the clock stops once it passes `most`. */
export function dueSlots(
  timing: Timing,
  first: number,
  now: number,
  most: number,
): { count: number; previous: number; latest: number } | undefined {
  if (timing.kind === 'interval') {
    const interval = timing.seconds * 1000;
    const latest = slotAfter(timing, first, now) - interval;
    return { count: (latest - first) / interval + 1, previous: latest - interval, latest };
  }
  const step = stepper(timing);
  let due = { count: 1, previous: first, latest: first };
  for (let slot = step(first); slot <= now; slot = step(slot)) {
    if (due.count >= most) return undefined;
    due = { count: due.count + 1, previous: due.latest, latest: slot };
  }
  return due;
}

export function describeTiming(timing: Timing): string {
  if (timing.kind === 'cron') return `${patternOf(timing).describe()?.replace(/\.$/, '')} (${timing.timezone})`;
  if (timing.kind === 'calendar') return `${describeDays(timing.weekdays)} at ${timing.time} (${timing.timezone})`;
  const [unit, size] = Object.entries(UNITS).find(([, each]) => timing.seconds % each === 0) ?? ['second', 1];
  return timing.seconds === size ? `Every ${unit}` : `Every ${timing.seconds / size} ${unit}s`;
}

function describeDays(weekdays: number[]): string {
  const names = WEEKDAYS.filter((_, index) => weekdays.includes(index + 1));
  if (names.length % 7 === 0) return 'Daily';
  return names.join() === WEEKDAYS.slice(0, 5).join() ? 'Weekdays' : names.join(', ');
}
