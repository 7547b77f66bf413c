import { expect, test } from 'vitest';
import { runTypeScript } from '#test/typescript';
import { NATIVES } from '.';
import { NATIVE_LIMITS } from './limits';

test('a global refuses what is past its limit, with an error that the program can catch', async () => {
  const uses = [
    ['converted', 'new TextDecoder().decode(new Uint8Array(size))'],
    ['query', 'new URLSearchParams(text())'],
    ['query', 'String(new URLSearchParams({ a: text() }))'],
    ['url', "new URL('https://' + text())"],
    ['url', "new URL('https://a.b').host = text()"],
    ['formatted', 'new Intl.NumberFormat().format(text())'],
    ['formatted', "'a'.localeCompare(text())"],
    ['segmented', '[...new Intl.Segmenter().segment(text())]'],
    ['settings', 'new Intl.Locale(text())'],
    ['settings', "'a'.localeCompare('b', text())"],
    ['settings', 'new TextDecoder(text())'],
  ];
  const tries = uses.map(([limit, use]) => `attempt(${NATIVE_LIMITS[limit] + 1}, (size, text) => ${use})`);
  const { output } = await runTypeScript(`
    function attempt(size, use) { try { use(size, () => '1'.repeat(size)); } catch (error) { return String(error); } }
    export default () => [${tries}];`);
  expect(output).toEqual(uses.map(([limit]) => expect.stringMatching(`^RangeError: .* ${NATIVE_LIMITS[limit]}\\.$`)));
});

const question = { kind: 'Collator', method: 'resolvedOptions', locales: [], options: {}, args: [] };

test.each([
  ['toBytes', { text: { type: 'Buffer', data: { length: 1 } }, encoding: 'utf8' }],
  ['atob', { length: 1 }],
  ['parseQuery', [['a', 'b']]],
  ['intl', { ...question, kind: 'String', method: 'repeat', locales: ['2'], args: ['a'] }],
  ['intl', { ...question, method: 'constructor' }],
  ['intl', { ...question, kind: 'constructor' }],
  ['intl', { ...question, locales: { length: 1 } }],
  ['compare', ['{"locales": {"length": 1}, "options": {}}', 'a', 'b']],
])('%s refuses what no global would send: %j', (name, args) => {
  expect(() => NATIVES[name](args as never, new Uint8Array())).toThrow(TypeError);
});
