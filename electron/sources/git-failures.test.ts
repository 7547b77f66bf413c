import { expect, test } from 'vitest';
import { gitFailure } from './git-failures';

test.each([
  ['server certificate verification failed. CAfile: none CRLfile: none', 'GIT_SSL_CAINFO'],
  ['SSL certificate problem: unable to get local issuer certificate', 'GIT_SSL_CAINFO'],
  ['CONNECT tunnel failed, response 403', 'proxy did not let Git through'],
  ['Received HTTP code 407 from proxy after CONNECT', 'proxy did not let Git through'],
  ["Unsupported proxy syntax in 'me:s3cret'", 'is not the URL of a proxy'],
  ['Could not resolve host: git.test', 'HTTPS_PROXY'],
])('"%s" gets a remedy, in place of words that may hold a password', (complaint, remedy) => {
  const url = 'https://git.test/x.git';
  const { message, trace } = gitFailure(`fatal: unable to access '${url}/': ${complaint}`, url);
  expect([message, trace]).toEqual([expect.stringContaining(remedy), undefined]);
});
