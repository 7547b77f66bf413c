import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A stand-in for SSH, kept in `folder`. It serves local repositories, or never answers, and opens no connection. */
export function standInSsh(folder: string) {
  const [script, hangs, pid] = [join(folder, 'ssh'), join(folder, 'hangs'), join(folder, 'pid')];
  writeFileSync(script, `[ -e '${hangs}' ] && echo $$ > '${pid}' && exec sleep 600\nexec sh -c "$2"\n`);
  return {
    env: { GIT_SSH_COMMAND: `sh '${script}'`, GIT_SSH_VARIANT: 'simple' },
    urlOf: (repository: string) => `ssh://example.invalid${repository}`,
    hang: () => writeFileSync(hangs, ''),
    answer() {
      for (const file of [hangs, pid]) rmSync(file, { force: true });
    },
    /** Whether a connection is hanging now. */
    isWaiting() {
      const stat = `/proc/${existsSync(pid) ? Number(readFileSync(pid, 'utf8')) : 0}/stat`;
      return existsSync(stat) && !readFileSync(stat, 'utf8').includes(') Z ');
    },
  };
}
