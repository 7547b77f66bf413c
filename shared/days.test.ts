import { expect, onTestFinished, test, vi } from 'vitest';
import { spanOfDay } from './days';

test.each(['UTC', 'America/New_York', 'America/Santiago'])('in %s, each day begins where the last one ends', (zone) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  const days = Array.from({ length: 366 }, (_, index) =>
    new Date(Date.UTC(2028, 0, index + 1)).toISOString().slice(0, 10),
  );
  const spans = days.map(spanOfDay);
  expect(spans.slice(1).map((span) => span?.since)).toEqual(spans.slice(0, -1).map((span) => span?.until));
  expect(spans.map((span) => new Date(span.since).toLocaleDateString('sv'))).toEqual(days);
});

test.each(['', '2027-02-29', '2027-13-01', '2027-1-5', '31.01.2027', '2027-01-31T09:00'])('"%s" is no day', (text) => {
  expect(spanOfDay(text)).toBeUndefined();
});
