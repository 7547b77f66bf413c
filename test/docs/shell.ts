import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { CLEAN_ENV, ROOT } from '../environment';
import { tempFolder } from '../files';

/** What a reader copies from an earlier command's output. */
const PLACEHOLDERS = {
  RUN_ID: /\b(?:Run |Queued |^ID +PROGRAM +STATUS.*\n)([\w-]{8,})/m,
  EVAL_ID: /^EVAL +STARTED.*\n(\w{16})/m,
  COMMIT: /(?:published at|--apply) ([0-9a-f]{40})/,
  SECRET: /shown only now:\n(\S+)/,
};

/** A reader's terminal: `repertoire` is on PATH, and the folder and variables last from one command to the next. */
export function openShell(folder: string, variables: NodeJS.ProcessEnv) {
  const bin = tempFolder({ repertoire: `#!/bin/sh\nexec "${process.execPath}" "${ROOT}out/repertoire.cjs" "$@"\n` });
  chmodSync(join(bin, 'repertoire'), 0o755);
  let env: NodeJS.ProcessEnv = { ...CLEAN_ENV, ...variables, PATH: bin + delimiter + CLEAN_ENV.PATH, PWD: folder };
  const copied = new Map<string, string>();

  async function enter(line: string) {
    const filled = line.replace(/(?<![$\w])[A-Z_]+\b(?!=)/g, (word) => copied.get(word) ?? word);
    const script = `set -a -o pipefail; exec 2>&1; trap 'env -0 >&3' EXIT\n${filled}`;
    const bash = spawn('bash', ['-c', script], { cwd: env.PWD, env, stdio: ['ignore', 'pipe', 'ignore', 'pipe'] });
    const [output, left, [exit]] = await Promise.all([
      text(bash.stdio[1] as Readable),
      text(bash.stdio[3] as Readable),
      once(bash, 'close'),
    ]);
    env = Object.fromEntries([...left.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]));
    for (const [name, pattern] of Object.entries(PLACEHOLDERS)) {
      const value = pattern.exec(output)?.[1];
      if (value) copied.set(name, value);
    }
    return { exit, output: output.trimEnd() };
  }

  return { enter, folder: () => env.PWD as string };
}
