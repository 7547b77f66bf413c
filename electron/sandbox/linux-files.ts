// What a sandbox on Linux shows of the system. /etc also holds keys, passwords and the names of other users, so
// nothing in it is shown unless it is listed here.
import { hostname, userInfo } from 'node:os';

export const SANDBOX_HOME = '/tmp/home';

/** Each is shown as it is: a link stays a link. */
export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];

const inEtc = (...names: string[]): string[] => names.map((name) => `/etc/${name}`);

/** Tables and defaults that come with the system's packages. */
export const SYSTEM_FILES = [
  ...inEtc('alternatives', 'ld.so.cache', 'os-release', 'timezone', 'protocols', 'services', 'mime.types', 'terminfo'),
  ...inEtc('fonts', 'papersize', 'groff', 'manpath.config', 'man_db.conf', 'xml', 'texmf', 'libreoffice'),
  ...inEtc('ImageMagick-6', 'ImageMagick-7', 'R/Makeconf', 'R/Renviron', 'R/ldpaths'),
  ...inEtc('ssl/openssl.cnf', 'pki/tls/openssl.cnf', 'crypto-policies'),
  ...['/var/cache/fontconfig', '/var/lib/alternatives', '/var/lib/ghostscript', '/var/lib/texmf'],
  // On NixOS, links in /etc lead through this one into the store.
  '/etc/static',
];

/** Outside Debian the usual bundles are only links, so the folders that they lead to are shown too. */
const CERTIFICATES = [
  ...inEtc('ssl/certs', 'ssl/cert.pem'),
  // Fedora and Red Hat
  ...inEtc('pki/tls/certs', 'pki/tls/cert.pem', 'pki/ca-trust', 'pki/java/cacerts'),
  // Arch
  ...inEtc('ca-certificates/extracted', 'ca-certificates/trust-source'),
  // SUSE
  ...[...inEtc('ssl/ca-bundle.pem', 'pki/trust'), '/var/lib/ca-certificates'],
];

export const NETWORK_FILES = [...inEtc('resolv.conf', 'hosts', 'nsswitch.conf', 'gai.conf'), ...CERTIFICATES];

export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a number that has no name.
    return 'user';
  }
}

/** Stand-ins for the machine's own, which name only this user and this machine. The network's files replace them. */
export function standIns(): Record<string, string> {
  const [name, user, group] = [userName(), process.getuid?.(), process.getgid?.()];
  // The files of every other user appear to belong to 65534.
  return {
    '/etc/passwd': `${name}:x:${user}:${group}::${SANDBOX_HOME}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
    '/etc/group': `${name}:x:${group}:\nnogroup:x:65534:\n`,
    '/etc/hosts': `127.0.0.1 localhost ${hostname()}\n::1 localhost\n`,
    '/etc/nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files dns\n',
  };
}
