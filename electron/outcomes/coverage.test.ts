import { expect, test } from 'vitest';
import type { Verdict } from '#shared/contract/outcomes';
import { coverageOf } from './coverage';

const NOW = 1000;
const POLICY = { windowMs: 500, maximumLagMs: 100, minimumConcluded: 2, maximumUnresolvedBasisPoints: 3334 };

const ended = (finishedAt: number, verdicts: Verdict[] = [], recordedAt = NOW) => ({
  status: 'completed' as const,
  finishedAt,
  outcomes: verdicts.map((verdict) => ({ verdict, observedAt: finishedAt + 1, recordedAt })),
});
const enough = [ended(600, ['negative']), ended(700, ['negative'])];

test.for([
  ['nothing has run', [], 'insufficient'],
  ['every verdict is negative', enough, 'healthy'],
  ['one run has two verdicts', [ended(950, ['positive', 'positive'])], 'insufficient'],
  ['a third lacks a verdict', [...enough, ended(901)], 'healthy'],
  ['half lack one', [...enough, ended(901), ended(999)], 'insufficient'],
  ['one has waited for exactly the lag', [...enough, ended(900)], 'stale'],
  ['the only verdict of an old run is inconclusive', [...enough, ended(800, ['inconclusive'])], 'stale'],
  ['its verdict was recorded after now', [...enough, ended(800, ['positive'], NOW + 1)], 'stale'],
  ['an unjudged run is at the edge of the window', [...enough, ended(500)], 'stale'],
  ['an unjudged run is past the window', [...enough, ended(499)], 'healthy'],
  ['an unjudged run failed', [...enough, { ...ended(800), status: 'failed' }], 'healthy'],
] as const)('when %s, coverage is as the rules say', ([, subjects, status]) => {
  expect(coverageOf([...subjects], POLICY, NOW).status).toBe(status);
});

test('the unresolved share is rounded up, and whole when nothing is eligible', () => {
  expect(coverageOf([...enough, ended(950, ['inconclusive'])], POLICY, NOW)).toEqual({
    status: 'healthy',
    eligible: 3,
    concluded: 2,
    unresolved: 1,
    unresolvedBasisPoints: 3334,
    latestObservedAt: 951,
  });
  expect(coverageOf([], POLICY, NOW)).toMatchObject({ unresolvedBasisPoints: 10_000, latestObservedAt: undefined });
});
