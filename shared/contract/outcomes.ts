import { z } from 'zod';
import { returns } from './procedure';

export const VERDICTS = ['positive', 'corrected', 'negative', 'inconclusive'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const DEFAULT_OUTCOME_TYPE = 'quality';
export const WHOLE_IN_BASIS_POINTS = 10_000;

const DAY_MS = 86_400_000;

/** Types that differ only in case, or in the spaces around them, are one. An outcome keeps its own spelling. */
export const foldType = (type: string): string => type.trim().toLowerCase().normalize();

const token = (what: string): z.ZodString =>
  z.string().regex(/^\P{Cc}{1,256}$/u, `${what} must be one line of 1 to 256 characters.`);
const basisPoints = (what: string): z.ZodNumber => {
  const message = `${what} must be a whole number from 0 to ${WHOLE_IN_BASIS_POINTS}.`;
  return z.number(message).int(message).min(0, message).max(WHOLE_IN_BASIS_POINTS, message);
};
const span = (what: string): z.ZodNumber => {
  const message = `${what} must be between 1 ms and 3,660 days.`;
  return z
    .number(message)
    .min(1, message)
    .max(3660 * DAY_MS, message);
};

export const outcomeRequest = z.object({
  /** The same request under this id is recorded once; a different one is refused. */
  id: token('The id').optional(),
  runId: z.string(),
  /** The number of the attempt that is judged. Without it, the run as a whole is. */
  step: z.number().int().min(1).optional(),
  verdict: z.enum(VERDICTS),
  /** What was judged. Like `reason`, `source` and `evidence`, it is in the caller's own words. */
  type: token('The type').default(DEFAULT_OUTCOME_TYPE),
  reason: token('The reason').optional(),
  note: z.string().max(10_000, 'The note is longer than the limit of 10,000 characters.').optional(),
  critical: z.boolean().default(false),
  scoreBasisPoints: basisPoints('The score').optional(),
  source: token('The source'),
  evidence: z
    .array(token('A piece of evidence'))
    .max(64, 'An outcome can name at most 64 pieces of evidence.')
    .default([]),
  /** When the verdict became known, if that was before it is recorded. */
  observedAt: z.number().int().optional(),
});

/** A later judgement of a run or of one attempt. None replaces another. */
export type Outcome = z.output<typeof outcomeRequest> & {
  id: string;
  observedAt: number;
  recordedAt: number;
  program: string;
  digest: string;
  revision?: string;
};

export const coveragePolicy = z.object({
  /** Only what was completed this recently needs a verdict. */
  windowMs: span('The window').default(30 * DAY_MS),
  /** How long a verdict may take. */
  maximumLagMs: span('The lag').default(7 * DAY_MS),
  minimumConcluded: z.number('The minimum must be a whole number.').int().min(0).default(5),
  maximumUnresolvedBasisPoints: basisPoints('The unresolved share').default(5000),
});
export type CoveragePolicy = z.output<typeof coveragePolicy>;

/** Whether there is enough evidence. It says nothing of how good the results are. */
export type Coverage = {
  status: 'healthy' | 'insufficient' | 'stale' | 'unavailable';
  eligible: number;
  concluded: number;
  unresolved: number;
  unresolvedBasisPoints: number;
  latestObservedAt?: number;
  /** Why it is unavailable. */
  error?: string;
};

export type Spread = { min: number; median: number; p90: number; max: number };

/** What the members of a group have in common. */
export type Binding = { digest?: string; revision?: string; models?: string[]; handler?: string };

export type OutcomeGroup = Binding & {
  key: string;
  /** How many runs or attempts have ended, and how. */
  ended: Record<'completed' | 'failed' | 'cancelled', number>;
  /** Of those, how many have no outcome. */
  unjudged: number;
  /** These count outcomes, of which one run may have several. */
  verdicts: Record<Verdict, number>;
  critical: number;
  scored: number;
  scoreBasisPointsSum: number;
  /** Of those that completed. */
  durationMs?: Spread;
  /** Of those whose cost is known. Beside unknown costs, those that spent nothing are left out too. */
  costUsd?: Spread;
  unknownCosts: number;
  coverage: Coverage;
};

export const GROUPINGS = ['revision', 'model', 'step'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const comparisonRequest = z.object({
  program: z.string(),
  /** `revision` and `model` compare runs; `step` compares the attempts of the handlers that were judged. */
  by: z.enum(GROUPINGS).default('revision'),
  /** Unless given, the default type, or the first in use when that one is not. */
  type: token('The type').optional(),
  policy: coveragePolicy.prefault({}),
});

export type Comparison = {
  type: string;
  /** Every type that this program's outcomes have. Like `type`, each is spelled as it first was. */
  types: string[];
  policy: CoveragePolicy;
  coverage: Coverage;
  /** The most recently used first. */
  groups: OutcomeGroup[];
};

export const outcomeFilter = z.object({
  program: z.string().optional(),
  runId: z.string().optional(),
  type: z.string().optional(),
  /** Bounds of `recordedAt`, both included. */
  since: z.number().optional(),
  until: z.number().optional(),
  limit: z.number().int().min(1).optional(),
});

export const outcomes = {
  record: returns<Outcome>().input(outcomeRequest),
  /** Newest first. */
  list: returns<Outcome[]>().input(outcomeFilter),
  compare: returns<Comparison>().input(comparisonRequest),
};
