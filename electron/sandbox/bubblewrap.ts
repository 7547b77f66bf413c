import { lstatSync, readlinkSync, statSync } from 'node:fs';
import { isWithin } from '../base/paths';
import type { Confinement, SandboxRequest } from './sandbox';

const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
const SYSTEM_FILES = ['/etc/alternatives', '/etc/ld.so.cache', '/etc/localtime'];
const NETWORK_FILES = ['/etc/resolv.conf', '/etc/hosts', '/etc/nsswitch.conf', '/etc/ssl/certs', '/etc/pki/tls/certs'];
const TMP_BYTES = 512 * 1024 * 1024;

/**
 * `--die-with-parent` holds only once the sandbox is built. Had the host died before, the command would run later,
 * perhaps after a person had looked for its effect and chosen to retry. Writing to a dead host's pipe fails.
 */
const IF_HOST_LIVES = ['/bin/sh', '-c', 'echo >&3 && exec "$@" 3>&-', 'sandbox'];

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
    ...['--proc', '/proc', '--dev', '/dev'],
    // Files here live in memory, so every place that can be written has a size.
    ...['/dev/shm', '/tmp'].flatMap((path) => ['--size', String(TMP_BYTES), '--tmpfs', path]),
    ...['--remount-ro', '/dev', '--dir', '/tmp/home'],
    ...mounts(request),
    ...['--remount-ro', '/', '--chdir', request.cwd, '--clearenv'],
    // Set here rather than on bwrap itself, which a variable such as LD_PRELOAD would reach outside the sandbox.
    ...Object.entries({ ...request.env, HOME: '/tmp/home', TMPDIR: '/tmp' }).flatMap((pair) => ['--setenv', ...pair]),
    '--',
    ...IF_HOST_LIVES,
    ...withMemoryLimit(request),
  ],
  remedy(complaint) {
    if (/uid map|RTM_NEWADDR/.test(complaint)) return APPARMOR_REMEDY;
    if (/ENOENT|Unknown option/.test(complaint))
      return 'Install bubblewrap 0.8 or later: sudo apt-get install bubblewrap';
    return 'Allow unprivileged user namespaces on this system, or in the container that Repertoire runs in.';
  },
};

const bindIfPresent = (path: string): string[] => ['--ro-bind-try', path, path];

function mirror(path: string): string[] {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? ['--symlink', readlinkSync(path), path] : bindIfPresent(path);
}

/** Outer paths come first, so that the rule for an inner one wins. */
function mounts({ readable, writable, hidden = [] }: SandboxRequest): string[] {
  const visible = [...SYSTEM_FOLDERS, ...readable, ...writable];
  const exposed = hidden.filter((path) => visible.some((folder) => isWithin(folder, path)));
  return [
    ...readable.map((path) => ({ path, args: ['--ro-bind', path, path] })),
    ...writable.map((path) => ({ path, args: ['--bind', path, path] })),
    ...exposed.map((path) => ({ path, args: mask(path) })),
  ]
    .sort((a, b) => a.path.length - b.path.length)
    .flatMap(({ args }) => args);
}

function mask(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return stats.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

function withMemoryLimit({ argv, memoryBytes }: SandboxRequest): string[] {
  // The data limit, not the address space: runtimes such as V8 reserve far more than they use.
  return memoryBytes ? ['/usr/bin/prlimit', `--data=${memoryBytes}`, '--', ...argv] : argv;
}
