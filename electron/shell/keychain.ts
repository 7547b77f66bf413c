import { join } from 'node:path';
import { safeStorage } from 'electron';
import type { SecretStore } from '../foundation/platform';
import { secretFile } from '../foundation/secret-file';

/** Secrets under a key that the OS keychain holds. Where there is none, and for older secrets, `plain` serves. */
export async function openKeychain(home: string, plain: SecretStore): Promise<SecretStore> {
  // With this backend Electron encrypts under a fixed password, which protects nothing.
  const isPretence = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';
  if (isPretence || !(await safeStorage.isAsyncEncryptionAvailable())) return plain;

  const sealed = secretFile(join(home, 'keychain.json'));
  const opened = new Map<string, string>();
  for (const [name, ciphertext] of sealed.entries()) {
    // A secret sealed on another machine cannot be opened; its provider then shows as not connected.
    const decrypted = await safeStorage.decryptStringAsync(Buffer.from(ciphertext, 'base64')).catch(() => undefined);
    if (decrypted) opened.set(name, decrypted.result);
  }
  return {
    kind: 'keychain',
    get: (name) => opened.get(name) ?? plain.get(name),
    async set(name, value) {
      await sealed.set(name, (await safeStorage.encryptStringAsync(value)).toString('base64'));
      opened.set(name, value);
      plain.delete(name);
    },
    delete(name) {
      for (const store of [sealed, opened, plain]) store.delete(name);
    },
  };
}
