import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

/** Every run has a working folder. This one lies in the data folder, which no tool can see. */
export function noFolder(home: string): string {
  const folder = join(home, 'empty');
  mkdirSync(folder, { recursive: true });
  return folder;
}
