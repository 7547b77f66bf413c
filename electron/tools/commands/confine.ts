import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { pathFolders } from '../../base/executables';
import { isWithin } from '../../base/paths';
import type { SandboxRequest } from '../../sandbox/sandbox';
import type { ToolContext } from '../builtin';
import { realPath } from '../files/workspace';
import { forbiddenBy } from '../profile/profile';
import { listedPrograms } from './executables';

/** Hidden for the case that the working folder is, or holds, the user's home. */
const CREDENTIALS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.config/gh', '.config/gcloud'],
  ...['.netrc', '.npmrc', '.pypirc', '.git-credentials', '.local/share/keyrings', 'Library/Keychains'],
];

/**
 * A folder of programs with what they need in order to start. The parent is shown only for a version manager's shims:
 * others, such as ~/.cargo and ~/.local, hold credentials.
 */
function installation(folder: string): string[] {
  const parent = dirname(folder);
  if (basename(folder) === 'shims') return [folder, parent];
  return [folder, ...['lib', 'lib64', 'libexec', 'pyvenv.cfg'].map((name) => join(parent, name))];
}

/**
 * Debian keeps parts of Java and Maven in /etc, and they do not start without them. Java's `management` folder and
 * Maven's settings.xml may hold passwords.
 */
function javaSettings(): { shown: string[]; secret: string[] } {
  const names = process.platform === 'linux' ? readdirSync('/etc') : [];
  const folders = names.filter((name) => /^java-\d+-openjdk$/.test(name)).map((name) => join('/etc', name));
  return {
    shown: [...folders, '/etc/maven/m2.conf', '/etc/maven/logging'],
    secret: folders.map((folder) => join(folder, 'management')),
  };
}

const existing = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map((path) => realPath(path)))];

/** A mount point cannot be renamed, so no command can carry the path out from under its mask. */
function pinsFor(hidden: string, writable: string[]): string[] {
  const parent = dirname(hidden);
  const isMovable = writable.some((root) => root !== parent && isWithin(root, parent));
  return isMovable ? [parent, ...pinsFor(parent, writable)] : [];
}

function variables({ profile, env }: ToolContext, given: Record<string, string>): Record<string, string> {
  if (!profile) return given;
  const unlisted = Object.keys(given).find((name) => !profile.environment.includes(name));
  if (unlisted) throw forbiddenBy(profile, `the variable ${unlisted}`, 'environment');
  const inherited = profile.environment.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : []));
  return { ...Object.fromEntries(inherited), ...given };
}

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  /** What the program needs to see, beyond its own installation. */
  readable?: string[];
}

/** What a command gets: the working folder, the installed programs, and the network only if that is granted too. */
export function confine(command: Command, context: ToolContext): SandboxRequest {
  const { workspace, profile, scope, home } = context;
  const userHome = realPath(context.env.HOME ?? homedir());
  const path = existing(profile ? listedPrograms(profile).map(dirname) : pathFolders(context.env));
  const program = join(realPath(dirname(command.program)), basename(command.program));
  const folders = [...path, ...[program, realPath(program)].map(dirname)];
  // A program that lies among the user's own files is no reason to show those.
  const installed = existing(folders.flatMap(installation)).filter(
    (folder) => !isWithin(folder, userHome) && !isWithin(folder, workspace.root) && !isWithin(workspace.root, folder),
  );
  const writable = existing(workspace.rootsFor('write'));
  const readOnly = existing(workspace.rootsFor('read')).filter((root) => !writable.some((w) => isWithin(w, root)));
  const java = javaSettings();
  const hidden = existing([home, ...java.secret, ...CREDENTIALS.map((name) => join(userHome, name))]);
  const readable = [...installed, ...existing(java.shown), ...(command.readable ?? []), ...readOnly];
  const isShown = [...readable, ...writable].some((folder) => isWithin(folder, program));
  return {
    argv: [program, ...command.args],
    cwd: workspace.locate(command.cwd, 'read'),
    readable: [...readable, ...(isShown ? [] : [program])].filter((folder) => !isWithin(home, folder)),
    writable: [...new Set([...writable, ...hidden.flatMap((each) => pinsFor(each, writable))])].filter(
      (folder) => !isWithin(home, folder),
    ),
    hidden,
    // A process cannot be held to a list of origins, so under a profile it has no network at all.
    network: !profile && scope.ceiling.includes('network') && scope.isGranted({ ability: 'network' }),
    env: { PATH: path.join(delimiter), LANG: 'C.UTF-8', ...variables(context, command.env ?? {}) },
    caps: { memoryBytes: profile?.maxMemoryBytes, processes: profile?.maxProcesses },
    unconfined: scope.unconfined,
  };
}
