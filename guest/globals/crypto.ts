import { native, randomBytes } from '../core';
import { copyBytes } from './bytes';
import { tagOf, unsupported } from './conventions';
import { DOMException } from './exception';

const MOST_RANDOM_BYTES = 65_536;

function getRandomValues<List extends ArrayBufferView>(list: List): List {
  if (!/^(Big)?(Int|Uint)\d+(Clamped)?Array$/.test(tagOf(list))) {
    throw new DOMException('getRandomValues takes a typed array of integers.', 'TypeMismatchError');
  }
  if (list.byteLength > MOST_RANDOM_BYTES) {
    throw new DOMException(`getRandomValues fills at most ${MOST_RANDOM_BYTES} bytes.`, 'QuotaExceededError');
  }
  new Uint8Array(list.buffer, list.byteOffset, list.byteLength).set(randomBytes(list.byteLength));
  return list;
}

function randomUUID(): string {
  const digits = randomBytes(36);
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place, index) => {
    const digit = (digits[index] as number) % 16;
    return (place === 'x' ? digit : 8 + (digit % 4)).toString(16);
  });
}

async function digest(algorithm: AlgorithmIdentifier, data: BufferSource): Promise<ArrayBuffer> {
  const name = `${typeof algorithm === 'object' ? algorithm.name : algorithm}`;
  if (!/^SHA-(1|256|384|512)$/i.test(name)) {
    throw new DOMException(`"${name}" is not one of SHA-1, SHA-256, SHA-384 and SHA-512.`, 'NotSupportedError');
  }
  return native('digest', name, copyBytes(data, 'crypto.subtle.digest').buffer);
}

const WITH_KEYS = [
  ...['generateKey', 'importKey', 'exportKey', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'],
  ...['encrypt', 'decrypt', 'sign', 'verify'],
];

const refusing = (name: string) => (): Promise<never> =>
  Promise.reject(unsupported(`crypto.subtle.${name}`, 'A program holds no keys: let a connection add the credential.'));

export const crypto = {
  getRandomValues,
  randomUUID,
  subtle: { digest, ...Object.fromEntries(WITH_KEYS.map((name) => [name, refusing(name)])) },
};
