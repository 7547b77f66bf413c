import type { SignInTarget } from './contract/oauth';

/** Where the service sends the browser back to. With no port in it, any free one is taken. */
export const DEFAULT_REDIRECT = 'http://127.0.0.1/callback';

export const targetNamed = (kind: 'connection' | 'server', name: string): SignInTarget =>
  kind === 'server' ? { server: name } : { connection: name };

/** The target alone, out of anything that names one, such as a wait. */
export const targetIn = (named: SignInTarget): SignInTarget =>
  'connection' in named ? { connection: named.connection } : { server: named.server };
