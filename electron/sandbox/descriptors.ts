import { readdirSync, readFileSync } from 'node:fs';

const CLOSE_ON_EXEC = 0o2000000;

/**
 * The open files that every child of this process would get without being given them, such as the lock of a script
 * that ran `exec 200>file` before starting it. Through one of them, a command could reach past the sandbox. Node
 * withholds them all on macOS, but on Linux only the lowest numbers.
 */
export function inheritableDescriptors(): number[] {
  return process.platform === 'linux' ? readdirSync('/proc/self/fdinfo').map(Number).filter(isInheritable) : [];
}

function isInheritable(descriptor: number): boolean {
  try {
    const [, flags = ''] = /^flags:\s+(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1')) ?? [];
    return !(Number.parseInt(flags, 8) & CLOSE_ON_EXEC);
  } catch {
    // It was closed after it was listed.
    return false;
  }
}
