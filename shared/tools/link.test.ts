import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextLink } from './link';

test.each([
  ['<https://a.test/?page=1>; rel="prev", <https://a.test/?page=3>; rel="next"', 'https://a.test/?page=3'],
  ['</font>; rel=preload; crossorigin, </2>; rel=next', '/2'],
  ['</2>; rel="next"; anchor="#other", </3>; rel=next', '/3'],
  ['</2>; rel=last; rel=next', undefined],
  ['</2>; rel="next-archive"', undefined],
  ['nonsense', undefined],
])('in %j the next page is %j', (header, next) => {
  expect(nextLink(header)).toBe(next);
});

test('the next page is found however the header is written', () => {
  const space = fc.constantFrom('', ' ', ' \t');
  const target = fc.string({ unit: fc.constantFrom('/', 'a', ',', ';', '=', '?', 'rel=next') });
  const title = fc.string({ unit: fc.constantFrom(',', ';', '\\"', '\\\\', '</x>', '; rel=next', ' ') });
  const others = fc.array(
    fc.oneof(
      fc.constantFrom('flag', 'type=text/html', "title*=UTF-8'de'n%c3%a4", 'xrel=next'),
      title.map((text) => `title="${text}"`),
    ),
    { maxLength: 2 },
  );
  const rel = fc.constantFrom('rel=next', 'REL = "Next"', 'rel="last  next"', 'rel=prev', 'rel="nextish first"');
  const link = fc.record({ target, before: others, rel, after: others });
  const finds = (links, gap) => {
    const written = links.map(({ target, before, rel, after }) =>
      [`<${target}>`, ...before, rel, ...after].join(`${gap};${gap}`),
    );
    expect(nextLink(written.join(`${gap},${gap}`))).toBe(links.find(({ rel }) => /next\b/i.test(rel))?.target);
  };
  fc.assert(fc.property(fc.array(link, { maxLength: 4 }), space, finds), { seed: 17, numRuns: 500 });
});
