// The mock refuses what each service refuses, so a reply shows that the request was one which it takes.
import { describe, expect, test } from 'vitest';
import type { ModelMessage } from '#shared/agents/request';
import { everyProvider, REASONERS } from '#test/models';

const LOOK = {
  name: 'look',
  description: 'Looks.',
  parameters: { type: 'object', properties: { at: { type: 'string' } } },
};
const CALL = { reasoning: 'I should look.\n\nAt the sky.', toolCalls: [{ name: 'look', arguments: { at: 'sky' } }] };
const HELLO: ModelMessage = { role: 'user', content: 'Hello' };
const SIGNERS = [
  ...REASONERS,
  'openrouter/anthropic/claude-sonnet-5',
  'openrouter/google/gemini-3-flash',
  'local/gemini-3-flash',
  'local/gpt-oss-120b',
];

/** The request that follows a reply's calls. */
function afterCalls({ text, toolCalls, echo }, result = {}, earlier: ModelMessage[] = [HELLO]) {
  const results = toolCalls.map(({ id, name }) => ({ id, name, text: 'Blue', ...result }));
  return {
    tools: [LOOK],
    messages: [...earlier, { role: 'assistant', text, toolCalls, ...(echo && { echo }) }, { role: 'tool', results }],
  };
}

const wiresOf = ({ requests }) => requests.map(({ wire }) => wire);

describe('OpenAI', () => {
  const MODEL = 'openai/gpt-5.6-terra';

  test('is asked through the Responses API, which stores nothing and gets its reasoning back', async () => {
    const { ask, mock } = await everyProvider([CALL, 'Blue.']);
    await ask(MODEL, { ...afterCalls(await ask(MODEL, { tools: [LOOK] })), effort: 'high' });
    expect(wiresOf(mock)).toEqual(['responses', 'responses']);
    const { body } = mock.requests[1];
    expect(body).toMatchObject({ store: false, reasoning: { effort: 'high' }, tools: [{ strict: false }] });
    expect(body.input.slice(1)).toMatchObject([
      { type: 'reasoning', encrypted_content: expect.any(String) },
      { type: 'function_call', arguments: '{"at":"sky"}' },
      { type: 'function_call_output', output: 'Blue' },
    ]);
  });

  test('a model that does not reason is asked for none, and is held to a schema', async () => {
    const { ask, mock } = await everyProvider(['{}']);
    await ask('openai/gpt-4o', { effort: 'low', schema: LOOK.parameters });
    expect(mock.requests).toMatchObject([{ body: { text: { format: { type: 'json_schema', strict: false } } } }]);
  });

  test.each(['broken', 'closed'] as const)('half a reply is never taken from a %s stream', async (cut) => {
    const { ask } = await everyProvider([{ text: 'Half of', cut }, 'The whole']);
    expect((await ask(MODEL)).text).toBe('The whole');
  });

  test('an organization that may not see summaries does without, and keeps its effort', async () => {
    const message = 'Your organization must be verified to generate reasoning summaries.';
    const { ask, mock } = await everyProvider(() => 'Hi', {
      rules: [({ body }) => body.reasoning.summary && { status: 400, message }],
    });
    await ask(MODEL, { effort: 'high' });
    await ask(MODEL, { effort: 'high' });
    expect(mock.requests.slice(1).map(({ body }) => body.reasoning)).toEqual([{ effort: 'high' }, { effort: 'high' }]);
  });

  test.each([MODEL, 'local/gpt-5.6-terra'])('behind a gateway, %s moves to Responses when told to', async (model) => {
    const { ask, mock } = await everyProvider(['Hi', CALL, 'Blue.'], { gateway: true });
    await ask(model);
    const { binding } = await ask(model, afterCalls(await ask(model, { tools: [LOOK], effort: 'high' })));
    expect(wiresOf(mock)).toEqual(['chat', 'chat', 'responses', 'responses']);
    expect(mock.requests[2].body.reasoning.effort).toBe('high');
    expect(binding.unsupported).toBeUndefined();
  });

  test('a gateway that lacks it keeps the tools, and the binding says that the effort went', async () => {
    const rules = [({ wire }) => (wire === 'responses' ? { status: 404, message: 'Not Found' } : undefined)];
    const { ask, mock } = await everyProvider([CALL, 'Hi'], { gateway: true, rules });
    expect(await ask(MODEL, { tools: [LOOK] })).toMatchObject({
      toolCalls: [{}],
      binding: { unsupported: ['effort'] },
    });
    await ask(MODEL, { effort: 'high' });
    expect(wiresOf(mock)).toEqual(['chat', 'responses', 'chat', 'chat']);
    expect(mock.requests.slice(2).map(({ body }) => body.reasoning_effort)).toEqual(['none', 'high']);
  });
});

describe('reasoning', () => {
  test.each(SIGNERS)('of %s is kept from the answer, and goes back after a tool call', async (model) => {
    const { ask, mock } = await everyProvider([CALL, { reasoning: 'It said blue.', text: 'Blue.' }]);
    const first = await ask(model, { tools: [LOOK] });
    expect(first).toMatchObject({ text: '', reasoning: CALL.reasoning });
    expect(await ask(model, afterCalls(first))).toMatchObject({ text: 'Blue.', reasoning: 'It said blue.' });
    expect(mock.requests).toHaveLength(2);
    expect(mock.requests[1].raw).toMatch(/I should look|signature-1/);
  });

  test('of one model never reaches another, which goes on from its calls', async () => {
    const { ask, mock } = await everyProvider(({ raw }) => (raw.includes('Blue') ? 'Done' : CALL));
    for (const from of SIGNERS) {
      const request = afterCalls(await ask(from, { tools: [LOOK] }));
      for (const to of SIGNERS.filter((other) => other !== from)) {
        expect((await ask(to, request)).text).toBe('Done');
        expect(mock.requests.at(-1).raw).not.toMatch(/I should look|signature-/);
      }
    }
  });

  test('that an earlier version stored still goes to its provider, and to no other', async () => {
    const { ask, mock } = await everyProvider(() => 'Done');
    const providerOptions = { google: { thoughtSignature: 'signature-old' } };
    const echo = [
      { type: 'text', text: 'Looking.' },
      { type: 'tool-call', toolCallId: 'a', toolName: 'look', input: { at: 'sky' }, providerOptions },
    ];
    const request = afterCalls({ text: 'Looking.', toolCalls: [{ id: 'a', ...CALL.toolCalls[0] }], echo });
    for (const model of REASONERS) {
      await ask(model, request);
      const { raw, wire } = mock.requests.at(-1);
      expect(raw).toMatch(/Looking\..*sky/);
      expect(raw.includes('signature-old')).toBe(wire === 'google');
    }
  });

  test('whose signature no longer holds, as when a secret in it was hidden, is left out', async () => {
    const { ask } = await everyProvider([CALL, 'Done']);
    const first = await ask('claude-sonnet-5', { tools: [LOOK] });
    const echo = JSON.parse(JSON.stringify(first.echo).replace('sky', '[redacted]'));
    expect(await ask('claude-sonnet-5', afterCalls({ ...first, echo }))).toMatchObject({
      text: 'Done',
      binding: { unsupported: ['reasoning'] },
    });
  });

  test('that Claude bound to a conversation survives its being shortened', async () => {
    const { ask, mock } = await everyProvider([CALL, 'Done', 'Done']);
    const first = await ask('claude-opus-5-5', { tools: [LOOK] });
    await ask('claude-opus-5-5', afterCalls(first));
    expect(mock.requests).toHaveLength(2);
    await ask('claude-opus-5-5', afterCalls(first, {}, [{ role: 'user', content: 'In short: hello' }]));
    expect(mock.requests.at(-1).raw).toMatch(/drop_block.*I should look/);
  });
});

test.each(REASONERS)("%s takes another model's call ids, and a result's images", async (model) => {
  const { ask, mock } = await everyProvider(() => 'Done');
  const reply = { text: '', toolCalls: [{ id: 'functions.look:0', ...CALL.toolCalls[0] }], echo: undefined };
  const images = [{ mediaType: 'image/png', data: 'iVBORw0KGgo=' }];
  await ask(model, afterCalls(reply, { images }, afterCalls(reply).messages));
  expect(mock.requests.at(-1).raw).toMatch(/"(data:image\/png;base64,)?iVBORw0KGgo="/);
});

describe('tool schemas', () => {
  const text = { type: 'string' };
  const AWKWARD = {
    either: {
      anyOf: [{ properties: { id: text }, required: ['id'] }, { $ref: '#/$defs/named' }],
      $defs: { named: { properties: { name: text } } },
    },
    all: {
      allOf: [{ properties: { a: text } }, { oneOf: [{ properties: { b: { $ref: '#/allOf/0/properties/a' } } }] }],
      not: {},
    },
    lists: { properties: { any: { type: ['array', 'null'] }, pair: { type: 'array', items: [text, text] } } },
    old: { properties: { n: { type: 'number', minimum: 0, exclusiveMinimum: true, required: true } } },
    tree: {
      type: 'object',
      properties: { children: { type: 'array', items: { $ref: '#' } } },
      additionalProperties: false,
    },
    mixed: { properties: { v: { enum: ['a', 1] }, far: { $ref: 'other.json' }, $filter: text }, required: ['$filter'] },
    nothing: true,
  };
  const tools = Object.entries(AWKWARD).map(([name, parameters]) => ({ name, description: '', parameters }));

  test.each([...REASONERS, 'openrouter/anthropic/claude-sonnet-5', 'openrouter/openai/gpt-4o'])(
    'reach %s in a form that it takes, and calls come back under their own names',
    async (model) => {
      const { ask, mock } = await everyProvider(({ raw }) => ({
        toolCalls: [{ name: 'mixed', arguments: { [/"([^"]*filter[^"]*)"/.exec(raw)[1]]: 'x' } }],
      }));
      expect((await ask(model, { tools })).toolCalls).toMatchObject([{ name: 'mixed', arguments: { $filter: 'x' } }]);
      expect(mock.requests).toHaveLength(1);
      expect(mock.requests[0].raw).toContain('one of these forms: {id} or {name (optional)}');
    },
  );

  test("a reply's schema that Gemini cannot enforce is only spelled out", async () => {
    const { ask } = await everyProvider(['{}']);
    const { binding } = await ask('gemini-3-flash', { schema: AWKWARD.tree });
    expect(binding.unsupported).toEqual(['schema']);
  });
});
