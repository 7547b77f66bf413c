import { z } from 'zod';
import type { FailureRecord } from '../failure';
import { returns } from './procedure';

/** What a person signs in to. It is also the `data` of a `sign_in_needed` failure. */
export const signInTarget = z.union([
  z.strictObject({ connection: z.string() }),
  z.strictObject({ server: z.string() }),
]);
export type SignInTarget = z.infer<typeof signInTarget>;

const endpoint = (what: string) =>
  z.url({ protocol: /^https?$/, error: `The ${what} must be an address that starts with https://.` }).optional();

/** Services compare it letter for letter, so it may hold nothing that a URL parser would rewrite. */
const isOnThisMachine = (address: string): boolean =>
  /^http:\/\/(127\.0\.0\.1|localhost)(:[1-9]\d*)?(\/[\w~-][\w.~-]*)*\/?$/.test(address) &&
  z.url().safeParse(address).success;

/** All of it is optional where a service publishes its endpoints and registers clients by itself. */
export const oauthSettings = z
  .object({
    clientId: z.string().trim().min(1, 'The client ID is empty.').optional(),
    authorizationUrl: endpoint('authorization URL'),
    tokenUrl: endpoint('token URL'),
    scopes: z.array(z.string().regex(/^[!#-[\]-~]+$/, 'A scope has no spaces or quotes.')).optional(),
    redirectUrl: z
      .string()
      .refine(isOnThisMachine, 'The redirect URL is on 127.0.0.1 or localhost, such as http://localhost:8765/callback.')
      .optional(),
  })
  .refine(
    ({ authorizationUrl, tokenUrl }) => !authorizationUrl === !tokenUrl,
    'Give both the authorization URL and the token URL, or neither.',
  )
  .refine(({ clientId, tokenUrl }) => clientId || !tokenUrl, 'A service whose URLs you give also needs a client ID.');
export type OAuthSettings = z.infer<typeof oauthSettings>;

export type SignIn = {
  /** `locked`: the tokens are in the keychain, which this process cannot open. */
  status: 'signed_in' | 'signed_out' | 'lapsed' | 'locked';
  signedInAt?: number;
  /** While this host waits for the browser to come back: the page where the person agrees. */
  url?: string;
  /** Why the latest attempt in this host ended without a sign-in. */
  failure?: FailureRecord;
};

export const oauth = {
  status: returns<SignIn>().input(signInTarget),
  /** Opens nothing: the caller shows `url`. While an attempt waits, this gives that one again. */
  begin: returns<{ url: string }>().input(signInTarget),
  /** Takes the address that the browser ended at, for when it runs on another machine. */
  finish: returns<void>().input(z.object({ target: signInTarget, address: z.string() })),
  cancel: returns<void>().input(signInTarget),
  /** Deletes the tokens, and asks the service to revoke them. */
  signOut: returns<void>().input(signInTarget),
};
