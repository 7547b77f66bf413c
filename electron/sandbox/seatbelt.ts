import { basename, join } from 'node:path';
import { groupMeter } from './group-meter';
import type { Confinement, SandboxRequest } from './sandbox';

const SYSTEM_FOLDERS = [
  '/bin',
  '/sbin',
  '/usr',
  '/System/Library',
  '/Library/Developer/CommandLineTools',
  '/Library/Fonts',
  '/Library/Frameworks',
  '/Library/Java/JavaVirtualMachines',
  '/Applications/Xcode.app',
  '/opt/homebrew',
  '/opt/local',
  '/nix/store',
  '/private/etc/hosts',
  '/private/etc/protocols',
  '/private/etc/services',
  '/private/etc/ssl',
  '/private/var/select',
  '/private/var/db/timezone',
  '/private/var/db/xcode_select_link',
];
/** MacPorts keeps its databases and logs here. */
const PRIVATE_FOLDERS = ['/opt/local/var/db', '/opt/local/var/log'];
const NETWORK_FILES = ['/private/var/run/resolv.conf'];

/** Not all of them: one gives the arguments and environment, and so the keys, of any other process of the user. */
const SYSCTLS = [
  ...['hw.', 'machdep.cpu.', 'kern.os'].map((prefix) => `(sysctl-name-prefix "${prefix}")`),
  ...['hostname', 'version', 'argmax', 'maxfilesperproc', 'usrstack64', 'secure_kernel', 'sysv.semmns'].map(
    (name) => `(sysctl-name "kern.${name}")`,
  ),
  '(sysctl-name "sysctl.proc_translated" "vm.loadavg")',
];

/** A rule that names an operation beats one with a wildcard, whatever their order, so both are given. */
const READ = 'file-read* file-read-data';

const services = (...names: string[]): string =>
  `(allow mach-lookup ${names.map((name) => `(global-name "com.apple.${name}")`).join(' ')})`;

const EVERYDAY_RULES = [
  // The user's name, and the place of the temporary folder.
  services('system.opendirectoryd.libinfo', 'bsd.dirhelper'),
  `(allow ${READ} file-write-data (subpath "/dev/fd") (literal "/dev/stdin" "/dev/stdout" "/dev/stderr"))`,
  // Apple's Bash writes here-documents to these files, whatever TMPDIR says.
  `(allow ${READ} file-write* (require-all (vnode-type REGULAR-FILE) (regex #"^/private/(var/)?tmp/sh-thd-?[0-9]+$")))`,
  // Python's multiprocessing needs semaphores, shared memory and sockets in the temporary folder.
  '(allow ipc-posix-sem)',
  '(allow ipc-posix-shm* (ipc-posix-name-prefix "/psm_"))',
  '(allow system-socket (socket-domain AF_UNIX))',
];

/** Loopback comes only with these: Seatbelt cannot tell a command's own port from one of the machine's services. */
const NETWORK_RULES = [
  '(system-network)',
  '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))',
  '(allow network-bind network-inbound (local ip))',
  // These check certificates and find name servers. The service that holds the keychain stays closed.
  services('trustd', 'trustd.agent', 'ocspd', 'SystemConfiguration.DNSConfiguration'),
];

export const seatbelt: Confinement = {
  name: 'sandbox-exec',
  launch(request, makeScratch) {
    const scratch = makeScratch();
    const { profile, paths } = seatbeltProfile(request, scratch);
    // Apple's programs and Java ask the system for a temporary folder, and the suffix makes it answer with this one.
    const temporary = {
      TMPDIR: scratch,
      DIRHELPER_USER_DIR_SUFFIX: basename(scratch),
      TMPPREFIX: join(scratch, 'zsh'),
    };
    const variables = Object.entries({ ...request.env, HOME: scratch, ...temporary });
    const argv = [
      ...['/usr/bin/sandbox-exec', '-p', profile, ...paths.flatMap((path, index) => ['-D', `P${index}=${path}`])],
      ...['/usr/bin/env', '-i', '--', ...variables.map((pair) => pair.join('=')), ...request.argv],
    ];
    return { argv, stdin: request.stdin };
  },
  meter: ({ pid }) => groupMeter(Number(pid)),
  remedy: () => 'sandbox-exec is part of macOS, but cannot be nested: start Repertoire outside any other sandbox.',
};

/** Paths are parameters, so no file name is ever read as profile text. The last rule that matches wins. */
export function seatbeltProfile(request: SandboxRequest, scratch: string): { profile: string; paths: string[] } {
  const rules = [
    ...[...SYSTEM_FOLDERS, ...(request.network ? NETWORK_FILES : []), ...request.readable].map((path) => ({
      path,
      verbs: [`allow ${READ}`, 'deny file-write*'],
    })),
    ...request.writable.map((path) => ({ path, verbs: [`allow ${READ} file-write*`] })),
    { path: scratch, verbs: [`allow ${READ} file-write*`, 'allow network-bind network-inbound network-outbound'] },
    ...[...PRIVATE_FOLDERS, ...(request.hidden ?? [])].map((path) => ({
      path,
      verbs: ['deny file-read-data file-write*'],
    })),
  ].sort((a, b) => a.path.length - b.path.length);
  const profile = [
    '(version 1)',
    '(deny default)',
    // Apple's own base profile: what the dynamic loader and the C library need in order to start.
    '(import "system.sb")',
    '(allow process-exec file-map-executable file-read-metadata)',
    '(deny process-info* sysctl-read)',
    `(allow sysctl-read ${SYSCTLS.join(' ')})`,
    '(allow signal process-info* (target same-sandbox))',
    request.noSurvivors ? '' : '(allow process-fork)',
    ...EVERYDAY_RULES,
    ...(request.network ? NETWORK_RULES : []),
    ...rules.flatMap(({ verbs }, index) => verbs.map((verb) => `(${verb} (subpath (param "P${index}")))`)),
  ];
  return { profile: profile.filter(Boolean).join('\n'), paths: rules.map(({ path }) => path) };
}
