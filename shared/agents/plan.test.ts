import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CANCELLED, PLACE, scriptedModel } from '#test/scripted-model';
import type { Json } from '../json';
import { plan } from './plan';
import type { PlanRules } from './plan-rules';

const RULES: PlanRules = {
  parameters: {
    model: { values: ['small', 'large'] },
    effort: { values: ['low', 'medium', 'high'] },
    passes: { min: 1, max: 6, integer: true },
    step_s: { values: [20, 90] },
    total_s: { min: 30, max: 600 },
  },
  fixed: { cleanup_s: 15 },
  relations: [
    { sum: ['step_s', 'cleanup_s'], at_most: 'total_s' },
    { when: { model: 'small' }, require: { effort: { values: ['low'] } } },
  ],
  fallback: { model: 'large', effort: 'high', passes: 3, step_s: 90, total_s: 200 },
};
const CHOSEN = { model: 'small', effort: 'low', passes: 5, step_s: 20, total_s: 40 };
const FALLBACK = { ...RULES.fallback, ...RULES.fixed };

const planWith = (reply: Json, rules: Partial<PlanRules> = {}, context = scriptedModel(reply)) =>
  plan(context, PLACE, { task: 'Sort the invoices', rules: { ...RULES, ...rules } });

test('one bounded request with no tools gives every value, and the fixed ones join them', async () => {
  const context = scriptedModel(CHOSEN);
  expect(await planWith(null, {}, context)).toEqual({ ...CHOSEN, cleanup_s: 15 });
  expect(context.effects()).toHaveLength(1);
  const [request] = context.requests();
  expect(request).toMatchObject({ timeoutMs: 30_000, schema: { required: Object.keys(CHOSEN) } });
  expect(request?.tools).toBeUndefined();
  expect(JSON.stringify(request?.messages)).toContain('Sort the invoices');
  expect(context.calls.at(-1)).toMatchObject({ kind: 'note', key: 'step/plan', request: CHOSEN });
});

const { passes: _passes, ...incomplete } = CHOSEN;

test.each<[string, Json]>([
  ['a missing field', incomplete],
  ['an extra field', { ...CHOSEN, budget: 1000 }],
  ['a fixed value overridden', { ...CHOSEN, cleanup_s: 0 }],
  ['text for a number', { ...CHOSEN, passes: '5' }],
  ['a boolean for a number', { ...CHOSEN, passes: true }],
  ['a fraction for an integer', { ...CHOSEN, passes: 1.5 }],
  ['a value out of range', { ...CHOSEN, passes: 7 }],
  ['an invented model', { ...CHOSEN, model: 'huge' }],
  ['an effort that the model lacks', { ...CHOSEN, effort: 'high' }],
  ['limits that do not fit together', { ...CHOSEN, step_s: 90 }],
  ['prose', 'Use your judgement.'],
  ['a time-out', { error: 'Too slow.', code: 'timeout' }],
])('%s gives the whole fallback, with no second request', async (_name, reply) => {
  const context = scriptedModel(reply, CHOSEN);
  expect(await planWith(null, {}, context)).toEqual(FALLBACK);
  expect(context.requests()).toHaveLength(1);
  expect(context.calls.filter(({ kind }) => kind === 'note').map(({ key }) => key)).toEqual([
    'step/fallback',
    'step/plan',
  ]);
});

test('a cancel is never swallowed, and leaves no plan to work to', async () => {
  const context = scriptedModel(CANCELLED);
  await expect(planWith(null, {}, context)).rejects.toMatchObject({ code: 'cancelled' });
  expect(context.calls).toHaveLength(1);
});

test.each(['constraints', 'limits'])('%s bind the model and the fallback alike', async (kind) => {
  const context = scriptedModel(CHOSEN);
  const bounds = { passes: { max: 2 }, effort: { values: ['low', 'medium'] } };
  expect(await planWith(null, { [kind]: bounds }, context)).toEqual({ ...FALLBACK, passes: 2, effort: 'medium' });
  expect(context.requests()[0]?.schema).toMatchObject({ properties: { passes: { maximum: 2 } } });
});

test('whatever the model says, the plan keeps within the tighter of constraint and limit', async () => {
  const passes = fc.integer({ min: 1, max: 9 });
  const property = fc.asyncProperty(fc.oneof(passes, fc.jsonValue()), passes, passes, async (reply, user, app) => {
    const rules = { constraints: { passes: { max: user } }, limits: { passes: { max: app } } };
    const effective = await planWith({ ...CHOSEN, passes: reply as Json }, rules);
    expect([1, 2, 3, 4, 5, 6].slice(0, Math.min(user, app))).toContain(effective.passes);
  });
  await fc.assert(property, { seed: 1 });
});

test('with no valid fallback it fails, and only if the fallback is needed', async () => {
  const limits = { total_s: { max: 60 } };
  expect(await planWith(CHOSEN, { limits })).toMatchObject(CHOSEN);
  await expect(planWith('?', { limits })).rejects.toMatchObject({
    code: 'no_valid_plan',
    message: expect.stringContaining('step_s + cleanup_s must be at most total_s'),
  });
});

test.each<[object, string, RegExp]>([
  [{ fallback: incomplete }, 'invalid_rules', /fallback, passes: This is required/],
  [{ fallback: { ...CHOSEN, effort: 'high' } }, 'invalid_rules', /fallback, effort is "high"/],
  [{ limits: { constructor: { max: 1 } } }, 'invalid_rules', /constructor is not declared/],
  [{ limits: { passes: { maximum: 1 } } }, 'invalid_rules', /limits.passes.maximum/],
  [{ relations: [{ sum: ['passes'] }] }, 'invalid_rules', /at_most/],
  [{ parameters: { ...RULES.parameters, passes: { min: 1 } } }, 'invalid_rules', /both min and max/],
  [{ constraints: { passes: { min: 4 } }, limits: { passes: { max: 2 } } }, 'no_valid_plan', /No value of passes/],
  [{ constraints: { cleanup_s: { max: 5 } } }, 'no_valid_plan', /cleanup_s is 15/],
])('%j is refused before any request', async (rules, code, message) => {
  const context = scriptedModel(CHOSEN);
  await expect(planWith(null, rules, context)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(context.calls).toEqual([]);
});
