import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transcribe } from './transcriber';

/** Streams a reply in these chunks, and gives each answer that was shown on the way too. */
function stream(chunks: string[], { prompt = 'Hello', whole = true } = {}) {
  const shown: string[] = [];
  const transcriber = transcribe({ messages: [{ role: 'user', content: prompt }] }, (text) => shown.push(text));
  for (const chunk of chunks) transcriber.addText(chunk);
  return { ...transcriber.end(whole), shown };
}

const MARKINGS: [string, string][] = [
  ['<think>', '</think>'],
  ['\n<think>\n', '\n</think>\n\n'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['<reasoning>', '</reasoning>'],
  ['<seed:think>', '</seed:think>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|channel>thought\n', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
];

const prose = (...words: string[]) =>
  fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 12 }).map((list) => `${list.join(' ')}.`);
const thought = prose('Hmm', 'a < b', '"so"', '`</think>`', '考える', 'x\n\ny', '{"a":1}', '😀').map(
  (text) => `Well ${text}`,
);
const answer = prose('reject', '<b>', '答え', 'one\ntwo', '`<think>`', 'use <think>x</think> here', 'the </think> tag');
const cuts = fc.array(fc.nat(300));

function chunked(text: string, places: number[]) {
  const ends = [...places.toSorted((a, b) => a - b), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

test('however it is marked and wherever it is split, reasoning is never shown as the answer', () => {
  const property = fc.property(
    fc.constantFrom(...MARKINGS),
    thought,
    answer,
    cuts,
    ([open, close], reasoning, text, places) => {
      const { shown, ...said } = stream(chunked(open + reasoning + close + text, places));
      expect(said).toEqual({ text, reasoning });
      expect(shown.filter((sofar) => !text.startsWith(sofar))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 16, numRuns: 400 });
});

test('the same holds when the template wrote the opening mark', () => {
  const property = fc.property(
    fc.constantFrom('</think>', '\n</think>\n\n'),
    thought,
    answer,
    cuts,
    (close, reasoning, text, places) => {
      expect(stream(chunked(reasoning + close + text, places))).toMatchObject({ text, reasoning });
    },
  );
  fc.assert(property, { seed: 16, numRuns: 200 });
});

test('a reply without reasoning stays as it is, to the character', () => {
  const property = fc.property(fc.oneof(answer, fc.string({ unit: 'grapheme' })), cuts, (text, places) => {
    expect(stream(chunked(text, places))).toMatchObject({ text, reasoning: '' });
  });
  fc.assert(property, { seed: 16, numRuns: 400 });
});

test.each([
  ['<think>No refund is due.</think>reject', 'No refund is due.', 'reject'],
  ['No refund is due. </think> reject', 'No refund is due.', 'reject'],
  ['<think>no refund </think> reject', 'no refund', 'reject'],
  ['<think>\n\n</think>\n\nreject', '', 'reject'],
  ['</think>reject', '', 'reject'],
  ['<think>One</think>\n<think>Two</think>reject', 'One\n\nTwo', 'reject'],
  ['<think>Say "no"</think>"no"', 'Say "no"', '"no"'],
  ['<think>It ends at </think>, I recall.\n</think>Yes', 'It ends at </think>, I recall.', 'Yes'],
  ['<think>No refund is', 'No refund is', ''],
  ['analysisNo refund.assistantfinalreject', 'No refund.', 'reject'],
  ['<|channel|>final <|constrain|>json<|message|>{}<|return|>', '', '{}'],
])('%j holds reasoning', (reply, reasoning, text) => {
  expect(stream([...reply])).toMatchObject({ text, reasoning });
});

test.each([
  'It ends with </think>.',
  'Some models write <think>…</think> first.',
  '<think> is the tag that opens it.',
  "The tag '</think>' closes it.",
  '{"tag": "a</think>b"}',
  '{"size": "5\\"</think>b"}',
  'Like this:\n```\nidea\n</think>\n```',
  'Like this:\n<think>\nidea\n</think>\nanswer',
  '<case>\n  <reasoning id="1">\n  Sound.\n  </reasoning>\n</case>',
  '<',
  'analysis of the final draft',
])('%j only speaks of it', (text) => {
  expect(stream([...text])).toMatchObject({ text, reasoning: '' });
});

test.each([
  ['Give <reasoning> and <answer>.', '<reasoning>Why</reasoning><answer>5</answer>', undefined],
  ['What is <think>?', '<think> and </think> enclose reasoning.', undefined],
  ['</think>是什么', '模型用</think>结束推理', undefined],
  ['What is <think>?', '<think>They ask.</think>A tag.', 'A tag.'],
  ['What is <think>?', 'They ask about <think>.\n</think>\nA tag.', 'A tag.'],
])('asked %j, the reply %j is read with that in mind', (prompt, reply, text) => {
  expect(stream([...reply], { prompt }).text).toBe(text ?? reply);
});

test('a reply that was cut off inside its reasoning has no answer', () => {
  expect(stream(['<think> so the `</think>` tag'], { whole: false }).text).toBe('');
});
