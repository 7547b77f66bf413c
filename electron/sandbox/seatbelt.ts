import { groupMeter } from './group-meter';
import type { Confinement, SandboxRequest } from './sandbox';

const SYSTEM_FOLDERS = [
  '/bin',
  '/sbin',
  '/usr',
  '/System/Library',
  '/Library/Developer/CommandLineTools',
  '/Library/Frameworks',
  '/Applications/Xcode.app',
  '/opt/homebrew',
  '/private/etc/ssl',
  '/private/var/select',
  '/private/var/db/xcode_select_link',
];
const NETWORK_FILES = ['/private/etc/hosts', '/private/var/run/resolv.conf'];

/** Not all of them: one gives the arguments and environment, and so the keys, of any other process of the user. */
const SYSCTLS = [
  ...['hw.', 'machdep.cpu.', 'kern.os'].map((prefix) => `(sysctl-name-prefix "${prefix}")`),
  ...['hostname', 'version', 'argmax', 'maxfilesperproc', 'usrstack64', 'secure_kernel'].map(
    (name) => `(sysctl-name "kern.${name}")`,
  ),
  '(sysctl-name "sysctl.proc_translated" "vm.loadavg")',
];

/** A rule that names an operation beats one with a wildcard, whatever their order, so both are given. */
const READ = 'file-read* file-read-data';

export const seatbelt: Confinement = {
  name: 'sandbox-exec',
  pipes: 3,
  command(request, makeScratch) {
    const scratch = makeScratch();
    const { profile, paths } = seatbeltProfile({ ...request, writable: [...request.writable, scratch] });
    const variables = Object.entries({ ...request.env, HOME: scratch, TMPDIR: scratch });
    return [
      ...['/usr/bin/sandbox-exec', '-p', profile, ...paths.flatMap((path, index) => ['-D', `P${index}=${path}`])],
      ...['/usr/bin/env', '-i', '--', ...variables.map((pair) => pair.join('=')), ...request.argv],
    ];
  },
  meter: ({ pid }) => groupMeter(Number(pid)),
  remedy: () => 'sandbox-exec is part of macOS, but cannot be nested: start Repertoire outside any other sandbox.',
};

/** Paths are parameters, so no file name is ever read as profile text. The last rule that matches wins. */
export function seatbeltProfile(request: SandboxRequest): { profile: string; paths: string[] } {
  const rules = [
    ...[...SYSTEM_FOLDERS, ...(request.network ? NETWORK_FILES : []), ...request.readable].map((path) => ({
      path,
      verbs: [`allow ${READ}`, 'deny file-write*'],
    })),
    ...request.writable.map((path) => ({ path, verbs: [`allow ${READ} file-write*`] })),
    ...(request.hidden ?? []).map((path) => ({ path, verbs: ['deny file-read-data file-write*'] })),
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
    request.network
      ? '(system-network) (allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))'
      : '',
    ...rules.flatMap(({ verbs }, index) => verbs.map((verb) => `(${verb} (subpath (param "P${index}")))`)),
  ];
  return { profile: profile.filter(Boolean).join('\n'), paths: rules.map(({ path }) => path) };
}
