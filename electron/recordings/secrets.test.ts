import { expect, test } from 'vitest';
import { standInsFor, withStandIns } from './stand-ins';

const hidden = (text: string) => withStandIns(text, standInsFor(text));

test.each([
  ['DB_PASSWORD=%\nDB_HOST=db', 'correcthorse'],
  ['export SMTP_PASS="%"', 'p@ss!word#1'],
  ['STRIPE_KEY=%', 'a1b2c3d4e5f6a7b8c9'],
  ['{"password": "%"}', 'hunter!hunter'],
  ['redis://:%@cache:6379', 'opensesame'],
  ['curl -s -u ada:% https://example.com', 'opensesame'],
  ['Authorization: Token %', '9944b09199c62bcf'],
  ['https://hooks.slack.com/services/T01/B02/%', 'abcdEFGHabcdEFGHabcdEFGH'],
  ['https://discord.com/api/webhooks/123/%', 'abcd-EFGH_abcdEFGHabcdEFGH'],
  ['https://api.telegram.org/bot123:%/getMe', 'abcd-EFGH_abcdEFGHabcdEFGH'],
  ['https://example.com/a.pdf?X-Amz-Signature=%&v=1', '0123456789abcdef0123'],
])('the secret in %s is hidden', (text, secret) => {
  expect(hidden(text.replace('%', secret))).toBe(text.replace('%', 'REDACTED'));
});

test.each([
  'password: required',
  '{"password": "Password"}',
  'DB_PASSWORD=process.env.PW',
  'DB_PASSWORD=$FROM_THE_VAULT',
  'password = form.password',
  'SORT_KEY=created_at',
  'https://example.com/browse?key=PROJ-1234',
])('%s is left as it is', (text) => {
  expect(hidden(text)).toBe(text);
});

test('a secret is hidden in JSON text that escapes its slashes', () => {
  const reply = { json: { token: '1//0abcdefgh' }, text: String.raw`["1\/\/0abcdefgh"]` };
  expect(withStandIns(reply, standInsFor(reply))).toEqual({ json: { token: 'REDACTED' }, text: '["REDACTED"]' });
});
