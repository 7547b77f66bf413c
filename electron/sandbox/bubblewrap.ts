import { lstatSync, readlinkSync, statSync } from 'node:fs';
import { isWithin } from '../base/paths';
import { namespaceMeter } from './namespace-meter';
import type { Confinement, Meter, SandboxRequest } from './sandbox';

const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
const SYSTEM_FILES = ['/etc/alternatives', '/etc/ld.so.cache', '/etc/localtime'];
const NETWORK_FILES = ['/etc/resolv.conf', '/etc/hosts', '/etc/nsswitch.conf', '/etc/ssl/certs', '/etc/pki/tls/certs'];
const IN_MEMORY = ['/dev/shm', '/tmp'];
const TMP_BYTES = 512 * 1024 * 1024;

/**
 * `--die-with-parent` holds only once the sandbox is built. Had the host died before, the command would run later,
 * perhaps after a person had looked for its effect and chosen to retry. Writing to a dead host's pipe fails.
 */
const IF_HOST_LIVES = 'echo >&3 && exec "$@" 3>&-';
/** Should the machine run out of memory, the kernel ends a sandboxed process before any other. */
const FIRST_TO_GO = 'echo 1000 2>&- >/proc/self/oom_score_adj';

const APPARMOR_REMEDY =
  'AppArmor restricts user namespaces. Run: sudo apt-get install apparmor-profiles && ' +
  'sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && ' +
  'sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict';

export const bubblewrap: Confinement = {
  name: 'bubblewrap',
  pipes: 4,
  command: (request) => [
    'bwrap',
    ...['--unshare-all', '--unshare-user', '--disable-userns', '--die-with-parent', '--new-session'],
    // Without this, root keeps its capabilities inside.
    ...['--cap-drop', 'ALL'],
    ...(request.network ? ['--share-net', ...NETWORK_FILES.flatMap(bindIfPresent)] : []),
    ...SYSTEM_FOLDERS.flatMap(mirror),
    ...SYSTEM_FILES.flatMap(bindIfPresent),
    ...['--dev', '/dev'],
    // Files here live in memory, so every place that can be written has a size.
    ...IN_MEMORY.flatMap((path) => ['--size', String(TMP_BYTES), '--tmpfs', path]),
    ...['--remount-ro', '/dev', '--dir', '/tmp/home'],
    ...mounts(request),
    // After the mounts, so that none of them can show the machine's processes in place of the sandbox's.
    ...['--proc', '/proc'],
    ...['--remount-ro', '/', '--chdir', request.cwd, '--clearenv'],
    // Set here rather than on bwrap itself, which a variable such as LD_PRELOAD would reach outside the sandbox.
    ...Object.entries({ ...request.env, HOME: '/tmp/home', TMPDIR: '/tmp' }).flatMap((pair) => ['--setenv', ...pair]),
    '--',
    ...['/bin/sh', '-c', `${FIRST_TO_GO}; ${IF_HOST_LIVES}`, 'sandbox'],
    ...withMemoryLimit(request),
  ],
  meter(child, { readable, writable }) {
    // Where a folder of the machine is shown in its place, the files are not the sandbox's own.
    const places = IN_MEMORY.filter((place) => ![...readable, ...writable].some((path) => isWithin(path, place)));
    let measure = whileBuilding;
    // Until the shell writes to this pipe, the sandbox's root may still be the machine's.
    child.stdio[3]?.once('data', () => (measure = namespaceMeter(Number(child.pid), places)));
    return () => measure();
  },
  remedy(complaint) {
    if (/uid map|RTM_NEWADDR/.test(complaint)) return APPARMOR_REMEDY;
    if (/does not exist|Unknown option/.test(complaint))
      return 'Install bubblewrap 0.8 or later: sudo apt-get install bubblewrap';
    return 'Allow unprivileged user namespaces on this system, or in the container that Repertoire runs in.';
  },
};

const whileBuilding: Meter = async () => ({ busy: true, memoryBytes: 0, processes: 0, threads: 0 });

const bindIfPresent = (path: string): string[] => ['--ro-bind-try', path, path];

function mirror(path: string): string[] {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? ['--symlink', readlinkSync(path), path] : bindIfPresent(path);
}

/** Outer paths come first, so that the rule for an inner one wins. */
function mounts({ readable, writable, hidden = [] }: SandboxRequest): string[] {
  const visible = [...SYSTEM_FOLDERS, ...readable, ...writable];
  const exposed = hidden.filter((path) => visible.some((folder) => isWithin(folder, path)));
  const mounted = [
    ...readable.map((path) => ({ path, args: ['--ro-bind', path, path] })),
    ...writable.map((path) => ({ path, args: ['--bind', path, path] })),
    ...exposed.map((path) => ({ path, args: mask(path) })),
  ]
    .sort((a, b) => a.path.length - b.path.length)
    .flatMap(({ args }) => args);
  // A masked folder lives in memory and has no size. It is sealed last, once the mount points inside it are made.
  const sealed = exposed.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  return [...mounted, ...sealed.flatMap((path) => ['--remount-ro', path])];
}

function mask(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return stats.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

function withMemoryLimit({ argv, memoryBytes }: SandboxRequest): string[] {
  return memoryBytes ? ['/usr/bin/prlimit', `--data=${memoryBytes}`, '--', ...argv] : argv;
}
