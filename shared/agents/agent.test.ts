import { expect, test } from 'vitest';
import { CANCELLED, PLACE, scriptedModel } from '#test/scripted-model';
import type { JsonObject } from '../json';
import { agent } from './agent';

const calling = (name: string, args: JsonObject = {}) => ({ toolCalls: [{ name, arguments: args }] });

test('makes each tool call as an effect of its own, and feeds the result back', async () => {
  const context = scriptedModel(calling('read', { file_path: 'a' }), 'alpha', 'It says alpha.');
  expect(await agent(context, PLACE, { prompt: 'Read a', tools: ['read'] })).toBe('It says alpha.');
  expect(context.calls.map(({ key }) => key)).toEqual(['step/tools', 'step/1', 'step/1/1', 'step/2']);
  expect(context.effects()[2]).toEqual({ tool: 'read', args: { file_path: 'a' }, forModel: true });
  expect(context.requests()[1]?.messages.at(-1)).toMatchObject({ results: [{ name: 'read', text: 'alpha' }] });
});

test('a tool that was not offered is never called', async () => {
  const context = scriptedModel(calling('write'), calling('bash'), 'Done');
  await agent(context, PLACE, {
    prompt: 'Go',
    tools: ['read', 'write', 'bash'],
    allow: ['read', 'write'],
    deny: ['write'],
  });
  expect(context.requests()[0]?.tools?.map(({ name }) => name)).toEqual(['read']);
  expect(new Set(context.effects().map(({ tool }) => tool))).toEqual(new Set(['describe_tools', 'model_request']));
});

test('the model hears of a failed tool, but never of a cancel', async () => {
  const context = scriptedModel(calling('read'), { error: 'No such file.' }, calling('read'), CANCELLED, 'Done');
  await expect(agent(context, PLACE, { prompt: 'Go', tools: ['read'] })).rejects.toMatchObject({ code: 'cancelled' });
  expect(context.requests()).toHaveLength(2);
  expect(context.requests()[1]?.messages.at(-1)).toMatchObject({ results: [{ text: 'No such file.', failed: true }] });
});

test("a format's tool gets only arguments that fit its schema", async () => {
  const seen: JsonObject[] = [];
  const call = async (_place: unknown, args: JsonObject) => seen.push(args);
  const tool = { name: 'add', description: '', parameters: { required: ['n'] }, call };
  await agent(scriptedModel(calling('add'), calling('add', { n: 1 }), 'Done'), PLACE, { prompt: 'Go', tools: [tool] });
  expect(seen).toEqual([{ n: 1 }]);
});

test('out of rounds, it fails without making the last calls', async () => {
  const context = scriptedModel(calling('read'), 'a', calling('read'), 'b');
  await expect(agent(context, PLACE, { prompt: 'Go', tools: ['read'], maxRounds: 2 })).rejects.toThrow(
    /after 2 rounds/,
  );
  expect(context.effects().filter(({ tool }) => tool === 'read')).toHaveLength(1);
});

test('the final answer is validated and repaired', async () => {
  const context = scriptedModel(calling('read'), 'a', 'Two', '2');
  expect(await agent(context, PLACE, { prompt: 'Go', tools: ['read'], schema: { type: 'integer' } })).toBe(2);
});
