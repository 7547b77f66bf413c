import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { realPath } from '../files/workspace';

/** What a program needs of the machine in order to start. */
export interface Installation {
  shown: string[];
  /** Masked, although they lie in what is shown. */
  secret?: string[];
  /** Paths by which it names what is shown, and which may lead through links. */
  reachable?: string[];
  variables?: Record<string, string>;
}

const LIBRARIES = ['lib', 'lib64', 'libexec', 'pyvenv.cfg'];
const OF_ENVIRONMENTS = ['include', 'share', 'ssl', 'etc/fonts'];
const MAX_SETTINGS_BYTES = 64 * 1024;

/** A folder that cannot be read holds nothing that a command could use. */
function unlessUnreadable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const namesIn = (folder: string): string[] => unlessUnreadable(() => readdirSync(folder)) ?? [];

/**
 * A folder of programs with what they need in order to start. The parent is shown only for a version manager's shims:
 * others, such as ~/.cargo and ~/.local, hold credentials.
 */
export function installation(folder: string): Installation {
  const parent = dirname(folder);
  if (basename(folder) === 'shims') return { shown: [folder, parent] };
  const beside = (...names: string[]): string[] => names.map((name) => join(parent, name));
  const isEnvironment = basename(parent) !== '.local' && beside('conda-meta', 'pyvenv.cfg').some(existsSync);
  const isJava = beside('conf/security/java.security').some(existsSync);
  return {
    shown: [folder, ...beside(...LIBRARIES, ...(isEnvironment ? OF_ENVIRONMENTS : []), ...(isJava ? ['conf'] : []))],
    secret: isJava ? beside('conf/management') : [],
  };
}

/**
 * The Python that a virtual environment was made from, which uv, pyenv and conda keep in the user's home. A command
 * may have written the environment, so the folder that it names is shown only if it does hold a Python.
 */
export function basePython(folder: string): Installation[] {
  const settings = join(dirname(folder), 'pyvenv.cfg');
  const text = unlessUnreadable(() => {
    const stats = statSync(settings);
    return stats.isFile() && stats.size < MAX_SETTINGS_BYTES ? readFileSync(settings, 'utf8') : '';
  });
  const named = /^home\s*=\s*(.+)/m.exec(text ?? '')?.[1]?.trim();
  if (!named || !isAbsolute(named)) return [];
  const python = join(folder, 'python');
  const candidates = unlessUnreadable(() => [realPath(named), dirname(realPath(python))]) ?? [];
  return candidates.filter(holdsPython).map((base) => ({ ...installation(base), reachable: [named, python] }));
}

function holdsPython(folder: string): boolean {
  const library = join(dirname(folder), 'lib');
  return basename(folder) === 'bin' && namesIn(library).some((name) => existsSync(join(library, name, 'os.py')));
}

/** `cargo` and `rustc` are stand-ins that look for the real ones in the user's home, which a command does not have. */
export function rustToolchains(folders: string[], rustupHome: string): Installation[] {
  if (!folders.some((folder) => existsSync(join(folder, 'rustup'))) || !existsSync(rustupHome)) return [];
  const home = realPath(rustupHome);
  return [
    {
      shown: ['toolchains', 'update-hashes', 'settings.toml'].map((name) => join(home, name)),
      variables: { RUSTUP_HOME: home },
    },
  ];
}

/**
 * Distributions keep parts of Java and Maven in /etc, and they do not start without them. Java's `management` folder
 * and Maven's settings.xml may hold passwords.
 */
export function systemJava(): Installation {
  const under = (folder: string, pattern: RegExp): string[] =>
    namesIn(folder).flatMap((name) => (pattern.test(name) ? [join(folder, name)] : []));
  const versions = [...under('/etc', /^java-?\d*-openjdk$/), ...under('/etc/java', /openjdk/)];
  // Fedora has one more level, for each build.
  const folders = versions.flatMap((version) => [version, ...under(version, /openjdk/)]);
  return {
    shown: [...versions, '/etc/java/java.conf', '/etc/maven/m2.conf', '/etc/m2.conf', '/etc/maven/logging'],
    secret: folders.flatMap((folder) =>
      ['management', 'conf/management', 'lib/management'].map((name) => join(folder, name)),
    ),
  };
}
