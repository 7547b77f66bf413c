import { spawnSync } from 'node:child_process';
import { win32 } from 'node:path';

/** The user's variables win over the computer's. */
const KEYS = ['HKCU\\Environment', 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment'];

const PATIENCE_MS = 5_000;

/** A variable as it was saved with `setx`, in the system's settings or by a company's policy. */
export function savedVariable(name: string, env: NodeJS.ProcessEnv): string | undefined {
  // By their full paths, since cmd would look in the working folder first.
  const program = (file: string): string => `"${win32.join(env.SystemRoot ?? 'C:\\Windows', 'System32', file)}"`;
  const queries = KEYS.map((key) => `${program('reg.exe')} query "${key}" /v ${name}`);
  // reg prints in the console's code page, and 65001 is UTF-8.
  const { stdout } = spawnSync([`${program('chcp.com')} 65001`, ...queries].join(' & '), {
    shell: env.ComSpec ?? true,
    stdio: ['ignore', 'pipe', 'ignore'],
    encoding: 'utf8',
    timeout: PATIENCE_MS,
    windowsHide: true,
  });
  const [, expands, value] = / {4}REG_(EXPAND_)?SZ {4}(.*)/.exec(stdout ?? '') ?? [];
  return expands ? value?.replace(/%([^%]+)%/g, (written, other) => env[other] ?? written) : value;
}
