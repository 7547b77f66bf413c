// One sign-in, from discovery until the browser has come back.
import { randomBytes } from 'node:crypto';
import { startAuthorization } from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthMetadata } from '@modelcontextprotocol/sdk/shared/auth.js';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { DEFAULT_REDIRECT } from '#shared/sign-in-target';
import type { Http } from '../network';
import { clientFor, discover } from './discovery';
import { exchange } from './grants';
import { listen } from './listener';
import type { Page } from './page';
import { sender } from './reach';
import type { Issuer, Kept, Tokens } from './records';
import { excerpt, nameOf, type Subject, signInFailed } from './subject';

const STRAY: Page = {
  status: 400,
  title: 'This link is out of date',
  text: 'It is not from the sign-in that Repertoire is waiting for. Go back to Repertoire, and open that one.',
};

export interface Attempt {
  /** The page where the person agrees. */
  url: string;
  /** Settles when the tokens are kept, or with the reason why they never will be. */
  done: Promise<void>;
  /** Whether this is the query that the browser was to come back with. If so, it settles `done`. */
  accept(query: URLSearchParams): boolean;
}

type Options = {
  subject: Subject;
  kept: Kept;
  http: Http;
  /** Its reason is what `done` rejects with. */
  signal: AbortSignal;
  keep(grant: { issuer: Issuer; tokens: Tokens }): Promise<void>;
};

function codeIn(query: URLSearchParams, metadata: OAuthMetadata): string {
  const [issuer, error, code] = ['iss', 'error', 'code'].map((name) => query.get(name));
  // By RFC 9207, this shows a code that one service issued on its way to another's token endpoint.
  const isNamed = issuer !== null || metadata.authorization_response_iss_parameter_supported === true;
  if (metadata.issuer && isNamed && issuer !== metadata.issuer) {
    throw signInFailed(`The answer came from ${issuer ?? 'an issuer with no name'}, and not from ${metadata.issuer}.`);
  }
  if (error === 'access_denied') throw new Failure('sign_in_denied', 'Access was not allowed, so nothing has changed.');
  const said = excerpt([error, query.get('error_description')].filter(Boolean).join(': '));
  if (error || !code) throw signInFailed(error ? `The service answered "${said}".` : 'The service sent back no code.');
  return code;
}

/** A token may be revoked only where it came from. */
function revocationUrlOf({ revocation_endpoint: url, token_endpoint }: OAuthMetadata): string | undefined {
  return url && new URL(url).origin === new URL(token_endpoint).origin ? url : undefined;
}

export async function startAttempt({ subject, kept, http, signal, keep }: Options): Promise<Attempt> {
  const send = sender(http, subject, signal);
  const moreScopes = kept.issuer?.moreScopes;
  const service = await discover(subject, send, moreScopes);
  const { metadata, resource, scopes } = service;
  const state = randomBytes(32).toString('base64url');

  let comeBack: (query: URLSearchParams) => void;
  const returned = new Promise<URLSearchParams>((resolve) => (comeBack = resolve));
  let attempt: Attempt | undefined;
  const { redirectUrl, close } = await listen(subject.settings.redirectUrl ?? DEFAULT_REDIRECT, async (query) => {
    if (!attempt?.accept(query)) return STRAY;
    const name = nameOf(subject.target);
    return attempt.done.then(
      () => ({ status: 200, title: `Signed in to ${name}`, text: 'You can close this tab and go back to Repertoire.' }),
      (error) => ({ status: 400, title: `Not signed in to ${name}`, text: messageOf(error) }),
    );
  });

  try {
    const client = await clientFor(subject, kept, service, redirectUrl, send);
    const request = { metadata, clientInformation: client, redirectUrl, scope: scopes.join(' '), state, resource };
    const { authorizationUrl, codeVerifier } = await startAuthorization(metadata.authorization_endpoint, request);
    // The SDK adds a prompt even beside one that the person gave, and a service refuses a repeated parameter.
    const prompt = authorizationUrl.searchParams.get('prompt');
    if (prompt) authorizationUrl.searchParams.set('prompt', prompt);
    signal.throwIfAborted();
    const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const done = Promise.race([returned, stopped]).then(async (query) => {
      const code = { authorizationCode: codeIn(query, metadata), codeVerifier, redirectUri: redirectUrl };
      const endpoints = { tokenUrl: metadata.token_endpoint, revocationUrl: revocationUrlOf(metadata) };
      const issuer = { ...endpoints, resource, client, scopes, moreScopes };
      await keep(await exchange(issuer, code, send));
    });
    attempt = {
      url: authorizationUrl.href,
      done: done.finally(close),
      accept(query) {
        const isOurs = query.get('state') === state;
        if (isOurs) comeBack(query);
        return isOurs;
      },
    };
    return attempt;
  } catch (error) {
    close();
    throw isFailure(error) ? error : signInFailed(`${messageOf(error)}.`);
  }
}
