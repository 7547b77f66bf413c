import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Timing } from '#shared/contract/triggers';
import { rfc3339 } from '../firing';
import { describeTiming, dueSlots, firstSlot, slotAfter, slotsFrom } from './slots';

const cron = (expression: string, timezone = 'America/New_York'): Timing => ({ kind: 'cron', expression, timezone });
const calendar = (time: string, weekdays: number[] = [], timezone = 'America/New_York'): Timing => ({
  ...{ kind: 'calendar', time, weekdays, timezone },
});
const next = (timing: Timing, after: string, count: number) =>
  slotsFrom(timing, firstSlot({ timing }, Date.parse(after)), count).map((slot) => rfc3339(slot).slice(5, 16));

test.each([
  ['a time that does not exist', calendar('02:30'), '2027-03-13T00:00Z', '03-13T07:30 03-14T07:00 03-15T06:30'],
  ['a time that comes twice', calendar('01:30'), '2027-11-06T00:00Z', '11-06T05:30 11-07T05:30 11-08T06:30'],
  ['the second pass of that hour', calendar('01:30'), '2027-11-07T06:10Z', '11-08T06:30'],
  ['several times in one gap', cron('*/20 2,3 * * *'), '2027-03-14T06:00Z', '03-14T07:00 03-14T07:20 03-14T07:40'],
  ['a step over a repeated hour', cron('*/30 * * * *'), '2027-11-07T04:50Z', '11-07T05:00 11-07T05:30 11-07T07:00'],
  [
    'a gap that ends at midnight',
    calendar('23:30', [], 'America/Nuuk'),
    '2027-03-27T12:00Z',
    '03-28T01:00 03-29T00:30',
  ],
  ['a half-hour gap', calendar('02:15', [], 'Australia/Lord_Howe'), '2027-10-02T00:00Z', '10-02T15:30 10-03T15:15'],
  ['Monday and Sunday', calendar('09:00', [1, 7], 'Asia/Kolkata'), '2027-01-01T00:00Z', '01-03T03:30 01-04T03:30'],
  ['the last day of a month', cron('0 0 L * *', 'UTC'), '2028-02-01T00:00Z', '02-29T00:00 03-31T00:00'],
  ['an interval', { kind: 'interval', seconds: 3600 } as Timing, '2027-03-14T05:10Z', '03-14T06:10 03-14T07:10'],
])('%s', (_, timing, after, expected) => {
  expect(next(timing, after, expected.split(' ').length).join(' ')).toBe(expected);
});

test.each([
  [cron('* * * * * *'), /five fields/],
  [cron('1 2'), /five fields/],
  [cron('@reboot'), /is not a cron expression/],
  [cron('61 * * * *'), /is not a cron expression/],
  [cron(''), /is not a cron expression/],
  [cron('2027-01-01T10:00:00'), /is not a cron expression/],
  [cron('0 0 30 2 *'), /No date matches/],
  [cron('0 0 * * *', 'Mars/Olympus'), /is not a time zone/],
])('%j is refused', (timing, message) => {
  expect(() => firstSlot({ timing }, 0)).toThrow(message);
});

test('timings are put in words', () => {
  const timings = [calendar('09:00', [1, 2, 3, 4, 5], 'UTC'), calendar('09:00', [7, 6], 'UTC'), cron('@daily', 'UTC')];
  const intervals = [60, 90, 10_800].map((seconds): Timing => ({ kind: 'interval', seconds }));
  expect([...timings, ...intervals].map(describeTiming)).toEqual([
    ...['Weekdays at 09:00 (UTC)', 'Sat, Sun at 09:00 (UTC)', 'At 00:00 (UTC)'],
    ...['Every minute', 'Every 90 seconds', 'Every 3 hours'],
  ]);
});

test('whenever the host wakes, the slots that are due and next are those of the preview', () => {
  const zones = fc.constantFrom('America/New_York', 'Europe/Dublin', 'Australia/Lord_Howe', 'America/Havana', 'UTC');
  const timings = fc.oneof(
    fc.integer({ min: 60, max: 100_000 }).map((seconds): Timing => ({ kind: 'interval', seconds })),
    fc
      .tuple(fc.constantFrom('*/25', '0', '15,45'), fc.constantFrom('*', '0', '1-3'), zones)
      .map(([m, h, zone]) => cron(`${m} ${h} * * *`, zone)),
  );
  const eves = fc.constantFrom(
    ...['03-13', '03-27', '04-03', '10-02', '10-30', '11-06'].map((day) => Date.parse(`2027-${day}T12:00Z`)),
  );
  const property = fc.property(
    timings,
    eves,
    fc.nat(48),
    fc.double({ min: 0, max: 0.999, noNaN: true }),
    (timing, start, passed, part) => {
      const slots = slotsFrom(timing, firstSlot({ timing }, start), 50);
      const now = slots[passed] + Math.floor((slots[passed + 1] - slots[passed]) * part);
      expect(dueSlots(timing, slots[0], now, 100)).toMatchObject({ count: passed + 1, latest: slots[passed] });
      expect(slotAfter(timing, slots[0], now)).toBe(slots[passed + 1]);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 150 });
});
