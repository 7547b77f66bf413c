// Each snippet runs in Node and in a program, and must give the same value or the same kind of error.
import { format } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SUPPLIED_GLOBALS } from '#shared/formats/typescript/globals';
import { compareWithNode, lines } from '#test/like-node';
import { runTypeScript } from '#test/typescript';

const HELPERS = `
  const day = new Date(Date.UTC(2024, 2, 31, 1, 30, 5, 7));
  const post = (body, headers) => new Request('https://example.com/', { method: 'POST', body, headers });`;

function expectLikeNode(snippets) {
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return compareWithNode(snippets, HELPERS, (program) => runTypeScript(program, { begin: { locale, timeZone } }));
}

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 18, numRuns }).map((each) => JSON.stringify(each));

test('every listed global is there, and can be replaced', async () => {
  const { output } = await runTypeScript(`export default () => {
    const missing = ${JSON.stringify(SUPPLIED_GLOBALS)}.filter((name) => !globalThis[name]);
    globalThis.atob = () => 'mine';
    return [missing, atob(''), self === globalThis];
  }`);
  expect(output).toEqual([[], 'mine', true]);
});

test('URL and URLSearchParams', () =>
  expectLikeNode(
    lines(String.raw`
      { const u = new URL('../é b?x=1 2#h', 'https://me:pw@Bücher.example:443/a/b/c'); return [u, u.origin, u.host, u.pathname, u.search, u.hash, u.password] }
      { const u = new URL('http://a.b/?z=1&a=%20'); u.searchParams.append('q', 'a&b ü'); u.searchParams.sort(); u.port = '80'; u.pathname = 'x y'; return [u.href, u.search] }
      { const u = new URL('http://a.b/?a=1'), p = u.searchParams; u.search = '?b=2'; const b = [...p]; p.delete('b'); return [b, u.href, p === u.searchParams] }
      { const u = new URL('http://a.b/'); u.searchParams.set('a', '1'); u.href = 'http://c.d/?e=f'; u.port = 'no'; return [u, [...u.searchParams]] }
      { const u = new URL('http://a.b/'); u.href = 'nowhere' }
      { const u = new URL('http://a.b/??a=1'); return [...u.searchParams] }
      new URL('/path')
      [URL.canParse('a:b'), URL.canParse('b'), URL.parse('b'), URL.parse('b', new URL('http://a/')), String(new URL('file:///a'))]
      { const p = new URLSearchParams('?a=1&b=%ZZ&a=3&c&=d&e=+%2B'); p.set('a', 0); return [[...p], p.size, p.get('no'), p.has('a', '0'), p.has('a', '1'), [...p.keys()], p + ''] }
      [new URLSearchParams({ a: 1, b: undefined, c: [1, 2] }), new URLSearchParams(new Map([['\ud800', '~*']])), new URLSearchParams(new URLSearchParams('a=1')), new URLSearchParams()].map(String)
      new URLSearchParams([['a']])
      [new URL('a:b'), new URLSearchParams(), new Headers(), new Blob(), new FormData(), new Response(), new AbortController().signal, Intl, new Intl.Collator()].map((x) => Object.prototype.toString.call(x))`),
  ));

test('text and bytes', () =>
  expectLikeNode([
    ...lines(String.raw`
      [new TextEncoder().encode('aé€😀\ud800\0'), new TextEncoder().encode(), new TextEncoder().encoding]
      [0, 1, 2, 3, 5, 6, 7, 9].map((n) => { const to = new Uint8Array(n); return [new TextEncoder().encodeInto('aé😀b', to), to] })
      [{}, { ignoreBOM: true }].map((options) => new TextDecoder('UTF8', options).decode(bytes(0xef, 0xbb, 0xbf, 97, 0, 0xff)))
      new TextDecoder('utf-8', { fatal: true }).decode(bytes(0xff))
      [new TextDecoder('shift_jis').decode(bytes(0x82, 0xa0)), new TextDecoder('latin1').encoding, new TextDecoder().decode()]
      new TextDecoder().decode(new DataView(bytes(97, 98, 99, 100).buffer, 1, 2))
      new TextDecoder('klingon')
      new TextDecoder().decode('text')
      { const d = new TextDecoder('utf-16le'); return [0xff, 0xfe, 0x3d, 0xd8, 0, 0xde, 97, 0].map((b) => d.decode(bytes(b), { stream: true })).join('') }
      [btoa('\0é\xff'), atob(' AO n/ '), atob('YQ'), btoa(''), btoa(1)]
      btoa('€')
      atob('a*')
      Promise.all(['SHA-1', 'sha-256', { name: 'SHA-512' }].map((name) => crypto.subtle.digest(name, bytes(1, 2, 3).subarray(1))))
      crypto.subtle.digest('MD5', bytes())
      crypto.getRandomValues(new Float32Array(1))
      crypto.getRandomValues(new Uint8Array(65537))
      /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID())`),
    ...sample(
      fc.array(fc.array(fc.constantFrom(97, 0xc3, 0xa9, 0xe2, 0x82, 0xf0, 0x9f, 0x98, 0xff), { maxLength: 4 })),
      60,
    ).map(
      (pieces) =>
        `{ const d = new TextDecoder(); return ${pieces}.map((p) => d.decode(bytes(...p), { stream: true })).join('') + d.decode() }`,
    ),
  ]));

test('Headers, Request, Response, Blob and FormData', () =>
  expectLikeNode(
    lines(String.raw`
      { const h = new Headers({ B: ' 1 ', a: 2 }); h.append('b', '3'); h.append('Set-Cookie', 'x=1'); h.append('set-cookie', 'y=2'); return [[...h], h.get('B'), h.get('c'), h.getSetCookie(), [...new Headers(h).values()]] }
      new Headers({ 'a b': '' })
      new Headers({ a: 'b\nc' })
      new Headers().set('a', '€')
      ['é', bytes(1), new Blob(['a'], { type: 'A/b' }), new URLSearchParams('a=b'), null, 5].map((body) => [...post(body).headers])
      { const a = post('x', { k: 'v' }), b = a.clone(), c = new Request(a, { method: 'put' }); return [a.bodyUsed, await b.text(), c.method, c.url, [...c.headers], await c.text()] }
      new Request('https://example.com', { body: 'a' })
      new Request('/a')
      { const r = Response.json({ a: [1] }, { status: 404, statusText: 'No' }), c = r.clone(); return [c.ok, c.status, c.statusText, [...c.headers], await c.json(), r.bodyUsed, await r.arrayBuffer(), r.bodyUsed] }
      { const r = new Response('a'); await r.text(); return r.text() }
      { const r = new Response(); return [r.body, await r.text(), await r.text(), r.bodyUsed, r.type, r.url] }
      new Response('<html>').json()
      new Response('a', { status: 204 })
      new Response('a', { status: 99 })
      [Response.error().status, Response.error().ok, [...Response.redirect('http://a.b', 301).headers]]
      [...(await new Response(new URLSearchParams('a=1&a=é')).formData())]
      { const b = await new Response('\ufeffa', { headers: { 'content-type': 'text/csv; charset=utf-8' } }).blob(); return [b.type, b.size] }
      { const r = new Response('é😀'); let text = ''; for await (const piece of r.body.pipeThrough(new TextDecoderStream())) text += piece; return [text, r.bodyUsed] }
      { const r = new Response('ab'); r.body; return [r.bodyUsed, await r.clone().text(), await r.text()] }
      new Response(ReadableStream.from(['a\ud83d', '\ude00']).pipeThrough(new TextEncoderStream())).text()
      { const b = new Blob(['aé', bytes(0, 98).subarray(1), new Blob([1])]); return [b.size, await b.text(), await b.slice(1, -1).arrayBuffer(), b.slice(0, 1, 'a/b').type] }
      new Blob('text')
      { const f = new File(['a'], 'n.txt', { type: 'text/plain', lastModified: 5 }); return [f.name, f.type, f.size, f.lastModified, f instanceof Blob] }
      { const f = new FormData(); f.append('a', 1); f.append('b', new Blob(['x'], { type: 'a/b' })); f.append('a', 2); f.set('a', 3); return [[...f.keys()], f.getAll('a'), f.get('b').name, f.get('b').type, f.has('c')] }
      { const f = new FormData(); f.append('a"\n', 'é\nb'); f.append('f', new Blob(['x\n']), 'ü".txt'); const r = new Response(f); return (await r.text()).trimEnd().replaceAll(r.headers.get('content-type').split('=')[1], 'B') }`),
  ));

test('events, signals, microtasks and structuredClone', () =>
  expectLikeNode(
    lines(`
      { const c = new AbortController(), seen = []; c.signal.onabort = (e) => seen.push(e.type); c.signal.addEventListener('abort', { handleEvent: (e) => seen.push(e.target === c.signal) }); c.abort(); c.abort(1); const { name, code, message } = c.signal.reason; return [seen, name, code, message, c.signal.reason instanceof Error] }
      { const c = new AbortController(), s = AbortSignal.any([new AbortController().signal, c.signal]), before = s.aborted; c.abort('why'); return [before, s.reason, AbortSignal.any([s]).reason] }
      AbortSignal.abort().throwIfAborted()
      [new CustomEvent('a', { detail: [1] }).detail, new CustomEvent('a').detail, new CustomEvent('a') instanceof Event]
      { const t = new EventTarget(); let n = 0; const f = (e) => { n++; e.preventDefault() }; t.addEventListener('a', f, { once: true }); t.addEventListener('a', f); return [t.dispatchEvent(new Event('a', { cancelable: true })), t.dispatchEvent(new Event('a')), n] }
      { const order = []; queueMicrotask(() => order.push(1)); Promise.resolve().then(() => order.push(2)); order.push(0); await null; return order }
      { const a = { day, m: new Map(), s: new Set([1n]), r: /a/gi, u: undefined, z: -0 }; a.m.set(a, a); const b = structuredClone(a); return [b.day, b.day !== day, b.m.get(b) === b, [...b.s], b.r + '', 'u' in b, Object.is(b.z, -0)] }
      { const all = bytes(1, 2, 3), [a, b] = structuredClone([all, all.subarray(1)]); b[0] = 9; return [all, a, b] }
      { const e = structuredClone(new RangeError('m', { cause: { a: 1 } })); return [e instanceof RangeError, e.message, e.cause] }
      { class A { x = 1; get y() { return 2 } } const a = structuredClone(new A()); return [a, a instanceof A, 1 in structuredClone([1, , 3]), Object.keys(structuredClone(JSON.parse('{"__proto__":1}')))] }
      structuredClone({ f() {} })
      structuredClone(new WeakMap())
      structuredClone(Promise.resolve())
      setTimeout('code')`),
  ));

test('Intl and the methods that take a locale', () =>
  expectLikeNode([
    ...lines(String.raw`
      [day.toLocaleString(), day.toLocaleDateString(), day.toLocaleTimeString(), new Date(NaN).toLocaleString(), (1234.5678).toLocaleString(), [1e3, day, null, 'a'].toLocaleString('de'), new Uint16Array([1000]).toLocaleString('de')]
      [(2n ** 70n).toLocaleString('en-IN'), (-0).toLocaleString(), NaN.toLocaleString('ar'), (-Infinity).toLocaleString(), (5).toLocaleString('ja', { style: 'currency', currency: 'JPY', minimumFractionDigits: undefined })]
      ['I'.toLocaleLowerCase('tr'), 'i'.toLocaleUpperCase(['tr']), 'ß'.toLocaleUpperCase(), 'ä'.localeCompare('z', 'sv'), 'ä'.localeCompare('z', 'de'), 'a'.localeCompare('A', undefined, { sensitivity: 'base' }), 'a'.localeCompare()]
      ['de', 'sv', 'de', ['sv'], undefined].flatMap((locale) => [undefined, { numeric: true }].map((options) => ['ä', 'z', '10', '9'].sort((a, b) => a.localeCompare(b, locale, options))))
      'a'.localeCompare('b', 'en_US')
      ['a10', 'a2', 'B', 'é'].sort(new Intl.Collator('en', { numeric: true }).compare)
      { const f = new Intl.DateTimeFormat('de', { dateStyle: 'full', timeStyle: 'long', timeZone: 'Europe/Berlin' }); return [[day, 0].map(f.format), f.formatToParts(day), f.formatRange(0, day), f.formatRangeToParts(0, 1e9), f.resolvedOptions(), f instanceof Intl.DateTimeFormat] }
      [Intl.DateTimeFormat().resolvedOptions(), Intl.NumberFormat('zz').resolvedOptions().locale]
      { const f = new Intl.NumberFormat('en', { notation: 'compact' }); return [[1500, '12345678901234567890.5', null, undefined].map(f.format), f.formatToParts(-1500), f.formatRange(1, 5e3)] }
      [new Intl.PluralRules('en', { type: 'ordinal' }).select(22), new Intl.PluralRules('pl').selectRange(1, 5), new Intl.RelativeTimeFormat('es', { numeric: 'auto' }).format(-1, 'day'), new Intl.RelativeTimeFormat('en').formatToParts(-0, 'hours')]
      [new Intl.ListFormat('en').format(new Set(['a', 'b', 'c'])), new Intl.DisplayNames('fr', { type: 'region' }).of('DE'), new Intl.DisplayNames('en', { type: 'region', fallback: 'none' }).of('QQ')]
      ['grapheme', 'word', 'sentence'].map((granularity) => { const all = new Intl.Segmenter('en', { granularity }).segment('Hi 👩‍👩‍👧. One\r\n\ntwo é'); return [[...all], all.containing(4), all.containing(99)] })
      { const l = new Intl.Locale('zh-tw', { hourCycle: 'h23' }); return [l + '', l.maximize() + '', l.language, l.script, l.region, l.hourCycle, day.toLocaleTimeString(l)] }
      [Intl.getCanonicalLocales('EN-us'), Intl.NumberFormat.supportedLocalesOf(['de', 'zz']), Intl.supportedValuesOf('currency').length]
      new Intl.NumberFormat('en', { style: 'currency' })
      new Intl.DateTimeFormat('en', { timeZone: 'Mars/Base' })
      new Intl.DateTimeFormat().format(NaN)
      new Intl.ListFormat().format([1])
      day.toLocaleString('en_US')`),
    ...sample(
      fc.record(
        {
          weekday: fc.constant('short'),
          era: fc.constant('short'),
          month: fc.constant('long'),
          minute: fc.constant('2-digit'),
          dayPeriod: fc.constant('long'),
          fractionalSecondDigits: fc.constant(2),
          timeZoneName: fc.constant('short'),
          hour12: fc.boolean(),
        },
        { requiredKeys: [] },
      ),
      15,
    )
      .concat(['{ dateStyle: "long" }', '{ timeStyle: "short" }', '{ month: "long" }', '{ hour: "numeric" }'])
      .concat(['{ timeZoneName: "long" }', '{ era: "long" }', '{ hour12: false }', '{ year: undefined }'])
      .flatMap((options) => ['', 'Date', 'Time'].map((part) => `day.toLocale${part}String('en-US', ${options})`)),
    ...sample(
      fc.array(fc.string({ unit: fc.constantFrom(...'aAbB z_-.19é\t'), maxLength: 4 }), { size: 'medium' }),
      10,
    ).map((texts) => `${texts}.sort((a, b) => a.localeCompare(b, 'en-US'))`),
    `Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).sort((a, b) => a.localeCompare(b))`,
  ]));

test('console prints as Node does', async () => {
  const calls = lines(String.raw`
    'a', 1, -0, 2n, null, undefined, Symbol('s'), ['it\'s', 'b\n'], {}, []
    { a: { b: [1, { c: 2 }] }.b, 'x-y': new Date(0), f() {}, r: /a/g }
    new Map([['a', { b: 1 }]]), new Set([1]), new Uint8Array([1, 2]), new (class Point { x = 1 })(), { get a() { throw 1 } }
    '%s is %d%% %j %i %s', 'it', '42', { a: 1 }, 4.5
    '100%'
    { title: 'a'.repeat(50), labels: ['bug', 'question'], user: { login: 'b'.repeat(30) } }`);
  const { printed } = await runTypeScript(
    `export default () => { ${calls.map((each) => `console.log(${each});`).join('')} }`,
  );
  expect(printed).toBe(calls.map((each) => `${format(...new Function(`return [${each}]`)())}\n`).join(''));
});

test('JSON.stringify is as in Node', () =>
  expectLikeNode(
    lines(`
      [JSON.stringify({ a: [1, undefined], day }, null, 1), JSON.stringify({ a: 1, b: 2 }, ['b']), JSON.stringify(undefined), JSON.stringify([1], 'no replacer')]
      JSON.stringify({ a: 1n, b: 2 }, function (key, value) { return typeof value === 'bigint' ? this.b + key : value })
      { const a = {}; a.a = a; JSON.stringify(a) }`),
  ));

test('JSON.stringify also writes a bigint, whatever text stands beside it', async () => {
  const text = fc.string({ unit: fc.constantFrom('\udfff', '"', '\\', ':', 'udfff'), maxLength: 3 });
  const cases = fc.sample(fc.tuple(text, text), { seed: 18, numRuns: 200 });
  const { output } = await runTypeScript(
    `export default () => ${JSON.stringify(cases)}.map(([a, b]) => JSON.stringify([a, 2n ** 70n, { [a]: -1n, z: b }], null, 1))`,
  );
  const written = cases.map(([a, b]) => JSON.stringify([a, 7, { [a]: -1, z: b }], null, 1));
  expect(output).toEqual(written.map((each) => each.replace('7', String(2n ** 70n))));
});
