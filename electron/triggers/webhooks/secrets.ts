import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { WebhookRule } from '#shared/contract/triggers';
import { Failure } from '#shared/failure';
import type { Foundation } from '../../foundation';
import type { SecretStore } from '../../foundation/platform';
import { secretFile } from '../../foundation/secret-file';

const SECRET_BYTES = 32;

type Deps = Pick<Foundation, 'home' | 'env'>;

/** Not the keychain, which only the desktop app can open: a worker must be able to check the same deliveries. */
const storeIn = (home: string): SecretStore => secretFile(join(home, 'secrets.json'));

const nameOf = (id: string): string => `webhook:${id}`;

export const hasOwnSecret = ({ home }: Deps, id: string): boolean => storeIn(home).get(nameOf(id)) !== undefined;

export async function makeSecret({ home }: Deps, id: string): Promise<string> {
  const secret = randomBytes(SECRET_BYTES).toString('hex');
  await storeIn(home).set(nameOf(id), secret);
  return secret;
}

export function forgetSecret(deps: Deps, id: string): void {
  if (hasOwnSecret(deps, id)) storeIn(deps.home).delete(nameOf(id));
}

export function secretOf({ home, env }: Deps, id: string, { secretReference }: WebhookRule): string {
  const variable = secretReference?.slice('env:'.length);
  const secret = variable ? env[variable] : storeIn(home).get(nameOf(id));
  if (secret !== undefined && Buffer.byteLength(secret) >= SECRET_BYTES) return secret;
  const remedy = variable
    ? `Set ${variable} to ${SECRET_BYTES} bytes or more where Repertoire serves webhooks.`
    : 'Rotate its secret to make a new one.';
  throw new Failure('missing_secret', `The webhook "${id}" has no usable secret. ${remedy}`);
}
