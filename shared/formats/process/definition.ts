import { z } from 'zod';
import { anyObject } from '../declarative/shape';
import type { Digest } from './digest';

/** Lengths are in UTF-16 code units. */
function characters(most: number, allowed: string): z.ZodString {
  const isRefused = (character: string): boolean =>
    (character < ' ' || character === '\x7f') && !allowed.includes(character);
  return z
    .string()
    .min(1)
    .refine((value) => value.length <= most, `must be at most ${most} characters long`)
    .refine((value) => ![...value].some(isRefused), 'must not hold control characters')
    .meta({ maxLength: most });
}

const token = characters(160, '');
const text = characters(256, '\t\n\r');
const count = z.int().min(1);
const digest = z.string().regex(/^sha256:[0-9a-f]{64}$/, 'must be "sha256:" and 64 lowercase hex digits');

/** Each default is also the ceiling. */
export const DEFAULT_LIMITS = {
  maximumStages: 256,
  maximumDependenciesPerStage: 32,
  maximumDependentsPerStage: 64,
  maximumAttemptsPerTask: 16,
  maximumSignalBytes: 65_536,
  maximumRetainedSignals: 1_024,
  maximumTransitionsPerAdvance: 256,
  maximumRetainedOperations: 65_536,
  maximumRunDurationMs: 31_622_400_000,
  maximumGateDurationMs: 2_592_000_000,
};

export type Limits = typeof DEFAULT_LIMITS;

const limits: z.ZodType<Partial<Limits>> = z.strictObject(
  Object.fromEntries(Object.entries(DEFAULT_LIMITS).map(([name, ceiling]) => [name, count.max(ceiling).optional()])),
);

/** How a stage of each kind can end. */
export const OUTCOMES = {
  task: ['succeeded', 'failed', 'timed_out', 'canceled', 'skipped'],
  wait: ['succeeded', 'canceled', 'skipped'],
  await_signal: ['signal_received', 'timed_out', 'canceled', 'skipped'],
  gate: ['approved', 'rejected', 'expired', 'failed', 'canceled', 'skipped'],
} as const;

const outcome = z.enum([...new Set(Object.values(OUTCOMES).flat())]);

export type Outcome = z.infer<typeof outcome>;

const anyStage = z.strictObject({
  schemaVersion: z.literal(1),
  stageId: token,
  name: text,
  dependsOn: z.array(z.strictObject({ stageId: token, outcomes: z.array(outcome).min(1) })),
  dependencyMode: z.enum(['all', 'any']).optional(),
  timeoutMs: count.optional().describe('For an await_signal stage, or each attempt at a task.'),
  metadata: anyObject.optional(),
});

const stage = z.discriminatedUnion('kind', [
  anyStage.extend({
    kind: z.literal('task'),
    taskDefinitionId: token,
    taskDefinitionVersion: token,
    retryPolicy: z.strictObject({ maximumAttempts: count }).optional(),
    compensationForStageId: token.optional().describe('Runs only to undo that task when the run is cancelled.'),
  }),
  anyStage.extend({ kind: z.literal('wait'), durationMs: count }),
  anyStage.extend({ kind: z.literal('await_signal'), signalType: token, correlationKey: token.optional() }),
  anyStage.extend({
    kind: z.literal('gate'),
    gateType: token,
    gateDefinitionId: token,
    configuration: anyObject.optional(),
    expiresInMs: count.optional(),
  }),
]);

const trigger = z.strictObject({
  kind: z.literal('signal'),
  signalType: token,
  correlationKey: token.optional(),
  reasonCode: token,
});

export const processShape = z
  .strictObject({
    processId: token,
    version: token,
    name: text,
    stages: z.array(stage).min(1),
    cancellationTriggers: z.array(trigger).optional(),
    limits: limits.optional(),
  })
  .meta({ title: 'AgentPlat process' });

export const taskShape = z
  .strictObject({
    taskDefinitionId: token,
    version: token,
    name: text,
    handlerKey: token.regex(/^(program|tool):./, 'must be program:NAME or tool:NAME'),
    // Optional here, because the engine itself records the digest of whatever handles each attempt.
    handlerDigest: digest.optional(),
    effectClass: z.enum(['internal', 'protected_external']),
    actionBinding: z.strictObject({ namespace: token, toolId: token, operation: token }).optional(),
    schemaVersion: z.literal(1).optional(),
    definitionDigest: digest.optional(),
  })
  .meta({ title: 'AgentPlat task' });

export type Stage = z.infer<typeof stage>;
export type StageOf<Kind extends Stage['kind']> = Extract<Stage, { kind: Kind }>;
export type Trigger = z.infer<typeof trigger>;
export type TaskDefinition = z.infer<typeof taskShape>;
export type ProcessDefinitionInputV1 = z.infer<typeof processShape>;
export type ProcessDefinitionV1 = ProcessDefinitionInputV1 & {
  schemaVersion: 1;
  limits: Limits;
  definitionDigest: Digest;
};
