import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip } from '#shared/agents/clip';
import { capture } from '../commands/output';
import { maskOf } from './mask';
import { FRAGMENT } from './placeholder';
import { restoreSecrets } from './restore';

const KEY = 'sk-Q7/w+Z9"pL3$&vX8';
const SECRETS = [KEY, `${KEY}-longer`, 'redacted]-key', 'first-line-Hq2\nsecond-line-Jw4'];
const known = {
  ...maskOf(SECRETS.map((value, index) => ({ name: `key ${index}`, value, isSecret: true }))),
  credentials: SECRETS,
};

test('hiding is idempotent, leaves no secret, and is undone exactly', () => {
  const spelled = [KEY, `${KEY}-longer`, SECRETS[3]].flatMap((key) => [
    key,
    encodeURIComponent(key),
    JSON.stringify(key),
  ]);
  const piece = fc.oneof(fc.string(), fc.constantFrom(...spelled, '[redacted] ', '\r\n', '\\', 'abcdef01'));
  const roundTrip = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    const hidden = known.redact({ list: [text] });
    expect(known.redact(hidden)).toBe(hidden);
    expect(hidden.list[0]).not.toMatch(/sk-Q7|-line-/);
    expect(restoreSecrets(hidden.list[0], { name: 'file', text }, known)).toBe(text);
  });
  fc.assert(roundTrip, { seed: 14, numRuns: 500 });
});

test('a placeholder says nothing of the value', () => {
  const hide = (value) => maskOf([{ name: 'openai', value, isSecret: true }]).redact(value);
  expect(hide('one-password')).toBe(hide('another, longer one'));
});

test('the pieces of a secret that was cut are hidden', () => {
  expect(known.redact(clip(`key=${KEY}`, 16))).toBe(`key=${FRAGMENT}\n[7 more characters were left out.]`);
  const output = capture(32);
  output.add(Buffer.from(`key=${KEY} and ${KEY} end`));
  const hidden = known.redact(output.text());
  expect(hidden).toBe(`key=${FRAGMENT}\n[19 bytes of output left out.]\n${FRAGMENT} end`);
  expect(known.redact(hidden)).toBe(hidden);
});
