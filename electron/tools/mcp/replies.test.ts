import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replyLines, UNREADABLE } from './replies';

const LIMIT = 1000;

test('however a stream is cut, short lines pass unchanged and a long one becomes an error for its own request', () => {
  const reply = fc.record({
    id: fc.nat(),
    text: fc.string({ unit: 'grapheme', maxLength: 20 }),
    isLong: fc.boolean(),
    order: fc.shuffledSubarray(['jsonrpc', 'id', 'result'], { minLength: 3 }),
  });
  const property = fc.property(fc.array(reply), fc.integer({ min: 1, max: 3000 }), (replies, size) => {
    const sent = replies.map(({ id, text, isLong, order }) => {
      const fields = { jsonrpc: '2.0', id, result: { text: text.padEnd(isLong ? LIMIT : 0, '"id":7}'), id: 7 } };
      return `${JSON.stringify(Object.fromEntries(order.map((key) => [key, fields[key]])))}\n`;
    });
    const [bytes, split, lines] = [Buffer.from(sent.join('')), replyLines(LIMIT), []];
    for (let at = 0; at < bytes.length; at += size) lines.push(...split(bytes.subarray(at, at + size)));
    expect([...lines, ...split()].map((line) => JSON.parse(line))).toMatchObject(
      replies.map(({ id, isLong }, index) => (isLong ? { id, error: { code: UNREADABLE } } : JSON.parse(sent[index]))),
    );
  });
  fc.assert(property, { seed: 16, numRuns: 60 });
});

test("a long request of the server's own answers none of ours", () => {
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping', params: { text: 'x'.repeat(LIMIT) } });
  expect(replyLines(LIMIT)(Buffer.from(`${request}\n`))).toEqual(['\n']);
});
