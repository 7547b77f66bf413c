import type { Confinement, SandboxRequest } from './sandbox';

const SYSTEM_FOLDERS = [
  '/bin',
  '/sbin',
  '/usr',
  '/System/Library',
  '/Library/Developer/CommandLineTools',
  '/Library/Frameworks',
  '/opt/homebrew',
  '/private/etc/ssl',
  '/private/var/select',
];

export const seatbelt: Confinement = {
  name: 'sandbox-exec',
  command(request, makeScratch) {
    const scratch = makeScratch();
    const { profile, paths } = seatbeltProfile({ ...request, writable: [...request.writable, scratch] });
    const variables = Object.entries({ ...request.env, HOME: scratch, TMPDIR: scratch });
    return [
      ...['/usr/bin/sandbox-exec', '-p', profile, ...paths.flatMap((path, index) => ['-D', `P${index}=${path}`])],
      ...['/usr/bin/env', '-i', '--', ...variables.map((pair) => pair.join('=')), ...request.argv],
    ];
  },
  remedy: () => 'sandbox-exec is part of macOS, but cannot be nested: start Repertoire outside any other sandbox.',
};

/** Paths are parameters, so no file name is ever read as profile text. The last rule that matches wins. */
export function seatbeltProfile(request: SandboxRequest): { profile: string; paths: string[] } {
  const rules = [
    ...[...SYSTEM_FOLDERS, ...request.readable].map((path) => ({
      path,
      verbs: ['allow file-read*', 'deny file-write*'],
    })),
    ...request.writable.map((path) => ({ path, verbs: ['allow file-read* file-write*'] })),
    ...(request.hidden ?? []).map((path) => ({ path, verbs: ['deny file-read-data file-write*'] })),
  ].sort((a, b) => a.path.length - b.path.length);
  const profile = [
    '(version 1)',
    '(deny default)',
    // Apple's own base profile: what the dynamic loader and the C library need in order to start.
    '(import "system.sb")',
    '(allow process-exec file-map-executable file-read-metadata sysctl-read)',
    '(allow signal (target same-sandbox))',
    request.noSurvivors ? '' : '(allow process-fork)',
    request.network
      ? '(system-network) (allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))'
      : '',
    ...rules.flatMap(({ verbs }, index) => verbs.map((verb) => `(${verb} (subpath (param "P${index}")))`)),
  ];
  return { profile: profile.filter(Boolean).join('\n'), paths: rules.map(({ path }) => path) };
}
