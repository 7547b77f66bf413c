import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Found by its files, because importing the package in plain Node starts a download. */
export function electronBinary(root: string): string | undefined {
  const folder = join(root, 'node_modules', 'electron');
  const pointer = join(folder, 'path.txt');
  const binary = existsSync(pointer) && join(folder, 'dist', readFileSync(pointer, 'utf8'));
  return binary && existsSync(binary) ? binary : undefined;
}

export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
