// Nothing here connects to anything: these are choices made from text.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeProxy, proxiesFromPac, proxyFromSetting, proxySecrets } from './proxies';
import { waysTo } from './ways';

const SEEDED = { seed: 1, numRuns: 300 };
const wayTo = async (url, env, system = {}) => (await waysTo(new URL(url), env, system))[0]?.url.hostname ?? 'direct';

test.each([
  ['https://a.test', { HTTPS_PROXY: 'upper', https_proxy: 'lower', ALL_PROXY: 'all' }, 'lower'],
  ['https://a.test', { HTTPS_PROXY: ' upper:1 ', https_proxy: '' }, 'upper'],
  ['https://a.test', { HTTP_PROXY: 'plain', all_proxy: 'socks5://all' }, 'all'],
  ['https://a.test', { HTTP_PROXY: 'plain' }, 'system'],
  ['http://a.test', { HTTP_PROXY: 'plain', HTTPS_PROXY: 'secure' }, 'plain'],
  ['http://a.test', { no_proxy: 'a.test', NO_PROXY: 'b.test' }, 'direct'],
  ['http://0.0.0.0:11434', {}, 'direct'],
  ['http://[::1]:11434', {}, 'direct'],
  ['http://127.8.0.1', { ALL_PROXY: 'all' }, 'direct'],
])('%s with %j goes by %s', async (url, env, way) => {
  expect(await wayTo(url, env, { resolveProxy: async () => 'PROXY system:1' })).toBe(way);
});

test.each([
  ['*', 'a.test', true],
  ['x.test, Corp.Test', 'wiki.corp.test.', true],
  ['.corp.test', 'corp.test', true],
  ['*.corp.test', 'a.b.corp.test', true],
  ['corp.test', 'notcorp.test', false],
  ['corp.test:443', 'corp.test', true],
  ['corp.test:80', 'corp.test', false],
  ['bücher.test', 'bücher.test', true],
  ['192.0.2.0/24', '192.0.2.7', true],
  ['192.0.2.0/24', '[2001:db8::1]', false],
  ['192.0.2.0/24', 'a.test', false],
  ['2.7', '192.0.2.7', false],
  ['2001:db8:0::1', '[2001:db8::1]', true],
  ['[2001:db8::1]:443', '[2001:db8::1]', true],
  [',.,<local>', 'a.test', false],
])('NO_PROXY=%s covers %s: %s', async (NO_PROXY, host, covered) => {
  expect(await wayTo(`https://${host}`, { ALL_PROXY: 'proxy', NO_PROXY })).toBe(covered ? 'direct' : 'proxy');
});

test('any NO_PROXY gives a way', () =>
  fc.assert(
    fc.asyncProperty(
      fc.stringMatching(/^[*.:/,[\]a-f0-9 ]*$/),
      fc.webAuthority({ withIPv4: true }),
      async (NO_PROXY, host) => {
        fc.pre(URL.canParse(`https://${host}`));
        expect(['direct', 'proxy']).toContain(await wayTo(`https://${host}`, { ALL_PROXY: 'proxy', NO_PROXY }));
      },
    ),
    SEEDED,
  ));

test('a password is read exactly when encoded; and encoded or not, it is known and never shown', () => {
  fc.assert(
    fc.property(fc.string(), (middle) => {
      const password = `9${middle}Zq9`;
      const setting = (written) => ({ variable: 'HTTPS_PROXY', value: `http://me:${written}@proxy.test:3128` });
      const encoded = setting(encodeURIComponent(password));
      expect(proxyFromSetting(encoded).login).toEqual({ user: 'me', password });
      for (const each of [encoded, setting(password)]) {
        expect(each.value.replace(proxySecrets({ HTTPS_PROXY: each.value })['HTTPS_PROXY/login'], '')).toBe(
          'http://proxy.test:3128',
        );
        let shown: string;
        try {
          shown = describeProxy(proxyFromSetting(each));
        } catch (error) {
          shown = error.message;
        }
        expect(shown).toMatch(/^(http:\/\/proxy.test:3128 \(from HTTPS_PROXY\)$|HTTPS_PROXY is not the URL)/);
      }
    }),
    SEEDED,
  );
});

test("the system's answer is a list of ways, less the kinds that are not supported", () => {
  expect(proxiesFromPac('QUIC q:1; HTTPS a:443;SOCKS b:1080; DIRECT').map((way) => way?.url.href)).toEqual([
    'https://a/',
    'socks4://b:1080',
    undefined,
  ]);
  expect(() => proxiesFromPac('QUIC q:1')).toThrow('not supported');
});
