import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { pathFolders } from '../../base/executables';
import { isWithin } from '../../base/paths';
import { linksOnTheWay } from '../../sandbox/links';
import { userName } from '../../sandbox/linux-files';
import type { SandboxRequest } from '../../sandbox/sandbox';
import type { ToolContext } from '../builtin';
import { inCopy, realPath } from '../files/workspace';
import { forbiddenBy } from '../profile/profile';
import { listedPrograms } from './executables';
import { basePython, installation, rustToolchains, systemJava } from './installations';
import { getsNetwork, networkSettings } from './network';

/** Hidden for the case that the working folder is, or holds, the user's home. */
const CREDENTIALS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.config/gh', '.config/gcloud'],
  ...['.netrc', '.npmrc', '.pypirc', '.git-credentials', '.local/share/keyrings', 'Library/Keychains'],
];

/** Where a project usually keeps its virtual environment. */
const PROJECT_ENVIRONMENTS = ['.venv/bin', 'venv/bin'];

const existing = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map((path) => realPath(path)))];

/** A mount point cannot be renamed, so no command can carry the path out from under its mask. */
function pinsFor(hidden: string, writable: string[]): string[] {
  const parent = dirname(hidden);
  const isMovable = writable.some((root) => root !== parent && isWithin(root, parent));
  return isMovable ? [parent, ...pinsFor(parent, writable)] : [];
}

function variables({ profile, connections }: ToolContext, given: Record<string, string>): Record<string, string> {
  if (!profile) return given;
  const unlisted = Object.keys(given).find((name) => !profile.environment.includes(name));
  if (unlisted) throw forbiddenBy(profile, `the variable ${unlisted}`, 'environment');
  const env = connections.inheritable();
  const inherited = profile.environment.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : []));
  return { ...Object.fromEntries(inherited), ...given };
}

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  stdin?: string;
  /** Left out, it follows the run's grants. */
  network?: boolean;
  /** What the program needs to see, beyond its own installation. */
  readable?: string[];
}

/** What a command gets: the working folder, the installed programs, and the network only with consent to that too. */
export function confine(command: Command, context: ToolContext): SandboxRequest {
  const { workspace, profile, scope, home } = context;
  const userHome = realPath(context.env.HOME ?? homedir());
  // A command can make links in the working folder, and must not choose by them what the next one is shown.
  const isDirect = (path: string): boolean => !linksOnTheWay(path).some((link) => isWithin(workspace.root, link));
  const path = profile ? listedPrograms(profile).map(dirname) : pathFolders(context.env);
  const program = join(realPath(dirname(command.program)), basename(command.program));
  const target = realPath(program);
  const own = isDirect(command.program) ? [program, target].map(dirname) : [];
  const folders = [...existing(path.filter(isDirect)), ...own];
  const environments = profile ? [] : PROJECT_ENVIRONMENTS.map((name) => join(workspace.root, name));
  const installations = [
    ...folders.map(installation),
    ...[...folders, dirname(program), ...environments].flatMap(basePython),
    ...rustToolchains(folders, context.env.RUSTUP_HOME ?? join(userHome, '.rustup')),
    systemJava(),
  ];
  // A program that lies among the user's own files is no reason to show those.
  const mayShow = (folder: string): boolean => !isWithin(folder, userHome) && !isWithin(folder, workspace.root);
  const installed = existing(installations.flatMap(({ shown }) => shown).filter(isDirect)).filter(
    (folder) => mayShow(folder) && !isWithin(workspace.root, folder),
  );
  const network = getsNetwork(command.network, context);
  const settings = networkSettings(network ? context.env : {}, (file) => isDirect(file) && mayShow(realPath(file)));
  const writable = existing(workspace.rootsFor('write'));
  const readOnly = existing(workspace.rootsFor('read')).filter((root) => !writable.some((w) => isWithin(w, root)));
  const secret = installations.flatMap((each) => each.secret ?? []);
  const guarded = existing([home, ...secret, ...CREDENTIALS.map((name) => join(userHome, name))]);
  const original = scope.trial?.original ?? workspace.root;
  const hidden = existing(guarded.flatMap((each) => [each, inCopy(each, original, workspace.root)]));
  const readable = [...installed, ...settings.certificates, ...(command.readable ?? []), ...readOnly];
  const isIn = (places: string[], file: string): boolean => places.some((place) => isWithin(place, file));
  const alone = isIn([...readable, ...writable, ...hidden], target) ? [] : [target];
  return {
    argv: [program, ...command.args],
    cwd: workspace.locate(command.cwd, 'read'),
    readable: [...readable, ...alone].filter((folder) => !isWithin(home, folder)),
    writable: [...new Set([...writable, ...hidden.flatMap((each) => pinsFor(each, writable))])].filter(
      (folder) => !isWithin(home, folder),
    ),
    hidden,
    reachable: [program, ...installations.flatMap(({ reachable = [] }) => reachable)],
    network,
    stdin: command.stdin ?? '',
    env: {
      ...{ PATH: existing(path).join(delimiter), LANG: 'C.UTF-8', USER: userName() },
      ...Object.fromEntries(installations.flatMap((each) => Object.entries(each.variables ?? {}))),
      ...settings.variables,
      ...variables(context, command.env ?? {}),
    },
    caps: { memoryBytes: profile?.maxMemoryBytes, processes: profile?.maxProcesses },
    unconfined: scope.unconfined && !scope.trial,
  };
}
