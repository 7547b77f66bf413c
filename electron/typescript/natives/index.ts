// What a program's globals ask of Node. Each is pure. The VM cannot interrupt one, so each also limits what it takes.

import { createHash } from 'node:crypto';
import type { Json } from '#shared/json';
import { compare, intl } from './intl';
import { atob, btoa, decodeText, encodingNamed, toBase64, toBytes } from './text';
import { changeUrl, parseQuery, parseUrl, writeQuery } from './url';

const digest = (algorithm: string, bytes: Uint8Array): Uint8Array => createHash(algorithm).update(bytes).digest();

export const NATIVES: Record<string, (args: never, bytes: Uint8Array) => Json | Uint8Array> = {
  ...{ atob, btoa, decodeText, encodingNamed, toBase64, toBytes },
  ...{ changeUrl, parseQuery, parseUrl, writeQuery },
  ...{ compare, intl },
  digest,
};
