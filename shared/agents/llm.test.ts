import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PLACE, scriptedModel } from '#test/scripted-model';
import { stringifyJson } from '../json';
import { clip } from './clip';
import { decide, holds, route } from './decisions';
import { llm } from './llm';
import { schemaReader } from './structured';

const schema = { type: 'object', properties: { size: { type: 'integer' } }, required: ['size'] };

test('sends one request, without the options that were left empty', async () => {
  const context = scriptedModel('Hi');
  expect(await llm(context, PLACE, { prompt: 'Hello', model: '', temperature: 0 })).toBe('Hi');
  expect(context.requests()).toEqual([{ messages: [{ role: 'user', content: 'Hello' }], temperature: 0 }]);
});

test.each([
  '{"size":3}',
  '```json\r\n{"size":3}\r\n```',
  'Sure! {"size":3} Anything else?',
  '```{}``` no: ```{"size":3}```',
])('finds the value in %j', async (reply) => {
  expect(await llm(scriptedModel(reply), PLACE, { prompt: 'Size?', schema })).toEqual({ size: 3 });
});

test('repairs once, telling the model what was wrong', async () => {
  const context = scriptedModel('{"size":"3"}', '{}', '{"size":3}');
  await expect(llm(context, PLACE, { prompt: 'Size?', schema })).rejects.toMatchObject({
    code: 'invalid_output',
    trace: '{}',
  });
  expect(context.requests()).toHaveLength(2);
  expect(context.requests()[1]?.messages.at(-1)).toMatchObject({ content: expect.stringMatching(/size: .*integer/) });
});

test('any JSON value is read back, and no text makes the reader throw', () => {
  const property = fc.property(fc.json(), fc.string({ unit: 'binary' }), (json, noise) => {
    expect(schemaReader(true)(stringifyJson(JSON.parse(json)))).toEqual({ value: JSON.parse(json) });
    expect(schemaReader(false)(noise)).toHaveProperty('problem');
  });
  fc.assert(property, { seed: 1 });
  expect(schemaReader(true)('['.repeat(5000) + ']'.repeat(5000))).toEqual({ problem: 'It nests more than 128 deep.' });
});

test('clipping never splits a character', () => {
  expect(clip('a😀b', 2)).toMatch(/^a\n\[/);
});

const choices = [{ name: 'skip' }, { name: 'resize', parameters: schema }];

test('a decision carries checked arguments', async () => {
  const context = scriptedModel({ choice: 'resize', arguments: {} }, { choice: 'resize', arguments: { size: 2 } });
  expect(await decide(context, PLACE, { prompt: '?', choices })).toEqual({ name: 'resize', arguments: { size: 2 } });
});

test('a bare name is a decision, and an invented one is not', async () => {
  expect(await decide(scriptedModel('skip\n'), PLACE, { prompt: '?', choices })).toEqual({
    name: 'skip',
    arguments: {},
  });
  const context = scriptedModel({ choice: 'constructor' }, 'skip');
  await expect(decide(context, PLACE, { prompt: '?', choices, repairs: 0 })).rejects.toThrow(/must be one of/);
});

test.each([
  ['Bugfix', 'bugfix'],
  ['I would say a feature.', 'feature'],
  ['No idea', 'bug'],
])('the reply %j routes to %s', async (reply, option) => {
  expect(await route(scriptedModel(reply), PLACE, { question: '?', options: ['bug', 'bugfix', 'feature'] })).toBe(
    option,
  );
});

test('with no options, nothing is asked', async () => {
  const context = scriptedModel();
  await expect(route(context, PLACE, { question: '?', options: [] })).rejects.toThrow(/at least one option/);
  expect(context.calls).toEqual([]);
});

test.each([
  [['**Yes**, it does.'], true],
  [['No. Yesterday it did.'], false],
  [['Yesterday', 'yes'], true],
  [['Perhaps', 'Hard to say'], false],
])('the replies %j mean %s', async (replies, expected) => {
  expect(await holds(scriptedModel(...replies), PLACE, { condition: 'It rains' })).toBe(expected);
});

test('a provider failure is not a no', async () => {
  await expect(holds(scriptedModel({ error: 'Down' }), PLACE, { condition: 'It rains' })).rejects.toThrow('Down');
});
