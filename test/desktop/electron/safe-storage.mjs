import { createCipheriv, createDecipheriv, pbkdf2Sync } from 'node:crypto';
import { afterReady, life, machine, on, strict } from './machine.mjs';

const keyFrom = (password) => pbkdf2Sync(password, 'saltysalt', 1, 16, 'sha1');
const IV = Buffer.alloc(16, ' ');

/** By the mark that starts their ciphertext, the preferred one first. Linux always has Chromium's fixed key. */
const KEYS = new Map([
  ...(machine.keyring ? [[machine.platform === 'linux' ? 'v11' : 'v10', keyFrom(machine.keyring)]] : []),
  ...(machine.platform === 'linux' ? [['v10', keyFrom('peanuts')]] : []),
]);
const [PREFERRED] = KEYS.keys();

export const safeStorage = strict('safeStorage', {
  // It says only that the encryptor exists, whatever keys it has.
  isAsyncEncryptionAvailable: async () => life.ready,
  async encryptStringAsync(text) {
    afterReady('safeStorage');
    if (!PREFERRED) throw new Error('Error while encrypting the text provided to safeStorage.encryptStringAsync.');
    const cipher = createCipheriv('aes-128-cbc', KEYS.get(PREFERRED), IV);
    return Buffer.concat([Buffer.from(PREFERRED), cipher.update(text), cipher.final()]);
  },
  async decryptStringAsync(bytes) {
    afterReady('safeStorage');
    const mark = bytes.toString('latin1', 0, 3);
    if (!KEYS.has(mark)) throw new Error('safeStorage.decryptStringAsync is temporarily unavailable.');
    const cipher = createDecipheriv('aes-128-cbc', KEYS.get(mark), IV);
    const result = String(Buffer.concat([cipher.update(bytes.subarray(3)), cipher.final()]));
    return { result, shouldReEncrypt: mark !== PREFERRED };
  },
  // It goes by the desktop's name, whether or not a keyring answers.
  ...on('linux', { getSelectedStorageBackend: () => (life.ready ? 'gnome_libsecret' : 'unknown') }),
});
