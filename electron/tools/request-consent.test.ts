import { expect, test } from 'vitest';
import { grantLabel } from '#shared/consent-words';
import { isGranted } from '../runs/core/consent';
import { requestNeed, requestPreview } from './request-consent';

const SITE = 'https://api.example.com';
const API = { name: 'api', url: SITE };

const request = (method, path, connection?) => ({
  method,
  url: new URL(path, SITE),
  changes: method !== 'GET',
  connection,
});

const NEEDS = {
  read: requestNeed(request('GET', '/a', API)),
  change: requestNeed(request('POST', '/a/7', API)),
  other: requestNeed(request('DELETE', '/a/7', API)),
  moved: requestNeed(request('POST', '/a/7', { ...API, url: `${SITE}/a` })),
  siteRead: requestNeed(request('GET', '/a')),
  siteChange: requestNeed(request('POST', '/a/7')),
};

test.each([
  [`All reads from ${SITE}`, SITE, ['siteRead']],
  [`All changes to ${SITE}`, NEEDS.siteChange.resource, ['siteChange']],
  [`All reads from api (${SITE})`, NEEDS.read.resource, ['read']],
  [`All changes to api (${SITE})`, NEEDS.change.resource, ['change', 'other']],
  [`Every POST /a/{id} at api (${SITE})`, NEEDS.change.similar, ['change']],
  ['All calls of send on the MCP server mail', 'send on the MCP server mail', []],
  ['Any use of the network by commands, web reads and MCP tools', undefined, ['siteRead']],
])('a grant covers what it says: %s', (label, resource, covered) => {
  const grant = { ability: 'network', resource };
  const names = Object.keys(NEEDS).filter((name) => isGranted(NEEDS[name], [], () => [grant]));
  expect([grantLabel(grant), names]).toEqual([label, covered]);
});

test.each([
  ['/issue/ABC-12/comment', '/issue/{id}/comment'],
  ['/v1/pages/59833787-2cf9-4fdf-8782-e53db20768a5', '/v1/pages/{id}'],
  ['/repos/acme/site2/issues/7?to=8', '/repos/acme/site2/issues/{id}'],
  ['/api/v4/projects/12/issues/7/notes', '/api/v4/projects/12/issues/{id}/notes'],
  ['/repos/acme/2048/issues/7', '/repos/acme/2048/issues/{id}'],
  ['/rest/api/3/issue', '/rest/api/3/issue'],
  ['/a/{id}', '/a/%7Bid%7D'],
])('requests that are similar to %s go to %s', (path, shape) => {
  expect(requestNeed(request('PUT', path)).similar).toBe(`PUT ${shape} at ${SITE}`);
});

test.each([
  ['/graphql', {}],
  ['/admin/api/2025-01/graphql.json', {}],
  ['/a/7?_method=DELETE', {}],
  ['/a/7', { 'x-http-method-override': 'DELETE' }],
])('nothing is similar to a POST to %s with the headers %j, which could do anything', (path, headers) => {
  const need = requestNeed({ ...request('POST', path, API), headers });
  expect([need.similar, isGranted(need, [], () => [{ ability: 'network', resource: NEEDS.change.similar }])]).toEqual([
    undefined,
    false,
  ]);
});

test.each([
  ['binary', (end) => Uint8Array.of(0xff, end), /\n\n\[Not text: 2 bytes, SHA-256 \w{64}\]$/],
  [
    'long',
    (end) => 'x'.repeat(70_000) + end,
    /x\n\[6001 characters left out.\]\n\[In all: 70,001 bytes, SHA-256 \w{64}\]$/,
  ],
])('a %s body is named, so that consent to it is no consent to another', (_kind, bodyWith, ending) => {
  const [one, other] = [1, 2].map((end) => requestPreview({ ...request('PUT', '/a'), body: bodyWith(end) }).text);
  expect(one).toMatch(ending);
  expect(one).not.toBe(other);
});

test('a file in a form is named by its digest, and hides no other field', async () => {
  const form = new FormData();
  form.set('photo', new File([Uint8Array.of(0xff, 13, 10, 13, 10, 0)], 'café.png'));
  form.set('to', 'Zoë');
  const encoded = new Response(form);
  const [headers, body] = [Object.fromEntries(encoded.headers), new Uint8Array(await encoded.arrayBuffer())];
  expect(requestPreview({ ...request('POST', '/a'), headers, body }).text).toMatch(
    /filename="café.png".*\r\n\r\n\[Not text: 6 bytes, SHA-256 \w{64}\]\r\n--.*name="to"\r\n\r\nZoë\r\n--/s,
  );
});
