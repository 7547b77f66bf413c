import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { findExecutable } from '#host/base/executables';
import { shellWord } from '#shared/shell-word';
import { tempFolder } from './files';

const BWRAP = shellWord(findExecutable('bwrap', process.env) ?? 'bwrap');

function pathWithBubblewrap(script: string) {
  const folder = tempFolder({ bwrap: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, 'bwrap'), 0o755);
  return `${folder}:${process.env.PATH}`;
}

/** A PATH whose bubblewrap refuses the options that Ubuntu 22.04's 0.6.1 lacks, in the same words. */
export const pathWithOldBubblewrap = () =>
  pathWithBubblewrap(`for word; do case $word in
  --) break;;
  --disable-userns|--assert-userns-disabled|--size|--argv0|--bind-fd|--ro-bind-fd|--level-prefix|--*overlay*)
    echo "bwrap: Unknown option $word" >&2; exit 1;;
esac; done
exec ${BWRAP} "$@"`);

/** A PATH whose bubblewrap finds itself on a machine that has the given folders in place of this one's. */
export function pathOnMachineWith(folders: Record<string, string>) {
  const binds = Object.entries(folders).flatMap(([place, folder]) => ['--bind', folder, place].map(shellWord));
  return pathWithBubblewrap(`exec ${BWRAP} --die-with-parent --dev-bind / / ${binds.join(' ')} ${BWRAP} "$@"`);
}
