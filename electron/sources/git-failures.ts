import { Failure } from '#shared/failure';

const LOCKED = /Unable to create '(.+\.lock)': File exists/;

/** The first that fits is told. */
const CAUSES: [complaint: RegExp, explain: (url: string) => string][] = [
  [/transport '.*' not allowed/, (url) => `${url} is not a kind of URL that is accepted. Use https, ssh or file.`],
  [
    /Host key verification failed/,
    (url) => `SSH does not trust the server of ${url}. Connect to it once in a terminal, and check its key.`,
  ],
  [
    /Authentication failed|could not read (Username|Password)|Permission denied \(|returned error: 40[13]/,
    (url) => `${url} did not let you in. Check the URL, and that your SSH key or Git's credential helper has access.`,
  ],
  [
    /certificate verification failed|SSL certificate|SEC_E_UNTRUSTED_ROOT/,
    (url) =>
      `Git does not trust the certificate of ${url}. If your company has its own authority, add it to the system's store, or name its PEM file in GIT_SSL_CAINFO.`,
  ],
  [
    /CONNECT tunnel failed|from proxy after CONNECT/,
    (url) =>
      `The proxy did not let Git through to ${url}. Check the URL and the proxy's login, or list the host in NO_PROXY.`,
  ],
  [
    /Unsupported proxy/,
    () => 'The proxy that Git was given is not the URL of a proxy. Correct HTTPS_PROXY or http.proxy.',
  ],
  [
    /Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|timed out)|Network is unreachable/,
    (url) =>
      `The server of ${url} cannot be reached. Check the URL and your connection. Behind a proxy, Git needs HTTPS_PROXY.`,
  ],
  [
    /does not appear to be a git repository|repository( '.*')? (does not exist|not found)/i,
    (url) => `There is no Git repository at ${url}. Check the URL.`,
  ],
  [
    /not a git repository|bad object|is corrupt|index file/,
    (url) => `The clone of ${url} is damaged. Unbind it, which keeps its files, then add it again.`,
  ],
  [/No space left on device/, (url) => `The disk has no room for ${url}. Free some space, then try again.`],
];

/** What Git complained of, as a sentence with a remedy. Its own words are passed on only when they are unknown. */
export function gitFailure(complaint: string, url: string): Failure {
  const lock = LOCKED.exec(complaint)?.[1];
  if (lock) {
    const message = `The clone is locked by ${lock}. Unless you are using Git in it now, the lock is a leftover and can be removed.`;
    return new Failure('clone_locked', message);
  }
  const [, explain] = CAUSES.find(([pattern]) => pattern.test(complaint)) ?? [];
  if (explain) return new Failure('git_failed', explain(url));
  return new Failure('git_failed', `Git could not get ${url}. This is what it said.`, { trace: complaint.trim() });
}
