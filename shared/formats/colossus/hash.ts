import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { ProgramSource } from '../format';

/** Over the exact bytes of the main file, so even a changed comment changes it. */
export const workflowHash = ({ entry, files }: ProgramSource): string =>
  bytesToHex(sha256(files.get(entry) ?? new Uint8Array()));
