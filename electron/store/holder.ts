import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';

/** A process that holds a database's lock. The system is asked only once a wait has failed, so commits pay nothing. */
export type Holder = { pid: number; name: string; stopped: boolean };

/** Where SQLite's write lock lies in the `-shm` file: https://sqlite.org/walformat.html#wal_locks */
const WRITE_LOCK_BYTE = 120;
const COMMAND_TIMEOUT_MS = 2_000;

const FINDERS: Partial<Record<NodeJS.Platform, (path: string) => Holder | undefined>> = {
  linux: fromLockTable,
  darwin: fromOpenFiles,
};

export function holderOf(path: string): Holder | undefined {
  try {
    return FINDERS[process.platform]?.(path);
  } catch {
    // It has ended meanwhile, or is hidden from this user.
    return undefined;
  }
}

function fromLockTable(path: string): Holder | undefined {
  // Never opened here: closing any descriptor of a file drops all of this process's locks on it.
  const [file, index] = [path, `${path}-shm`].map((each) => statSync(each, { throwIfNoEntry: false })?.ino);
  const locks = readFileSync('/proc/locks', 'utf8').matchAll(/^\d+: POSIX +\w+ +WRITE (\d+) \w+:\w+:(\d+) (\d+) /gm);
  const lock = [...locks].find(
    ([, , inode, start]) => Number(inode) === file || (Number(inode) === index && Number(start) === WRITE_LOCK_BYTE),
  );
  if (!lock) return undefined;
  const read = (name: string): string => readFileSync(`/proc/${lock[1]}/${name}`, 'utf8');
  return {
    pid: Number(lock[1]),
    name: nameOf(read('cmdline').split('\0')),
    stopped: /^State:\s+T/im.test(read('status')),
  };
}

/** macOS lists no locks. Of the others that have the file open, it is the stopped one, or the only one. */
function fromOpenFiles(path: string): Holder | undefined {
  const linesOf = (command: string, ...args: string[]): string[] =>
    spawnSync(command, args, { encoding: 'utf8', timeout: COMMAND_TIMEOUT_MS }).stdout.match(/\S.*/g) ?? [];
  const pids = linesOf('lsof', '-t', '--', path).filter((pid) => Number(pid) !== process.pid);
  const others = linesOf('ps', '-o', 'pid=', '-o', 'stat=', '-o', 'args=', '-p', pids.join()).map((line): Holder => {
    const [pid, state = '', ...words] = line.split(/\s+/);
    return { pid: Number(pid), name: nameOf(words), stopped: state.startsWith('T') };
  });
  return others.find(({ stopped }) => stopped) ?? (others.length === 1 ? others[0] : undefined);
}

/** The program and its first plain words, such as `repertoire runs resume`. Other arguments may be secret. */
function nameOf([program = '', ...args]: string[]): string {
  const [script = '-', ...afterScript] = args;
  const runsScript = /^(node|python[\d.]*)$/.test(basename(program)) && !script.startsWith('-');
  const words = runsScript ? afterScript : args;
  const end = words.findIndex((word, index) => index === 2 || !/^[a-z_]+$/.test(word));
  return [basename(runsScript ? script : program, '.cjs'), ...(end < 0 ? words : words.slice(0, end))].join(' ');
}
