import { networkEnvironment } from '../../network/variables';

/** What is passed on is listed, and not what is held back, since a key may have any name. */
const INHERITED = [
  // Who and where the user is.
  'PATH HOME USER LOGNAME SHELL TERM TMPDIR TMP TEMP TZ LANG LANGUAGE LC_\\w+ XDG_\\w+ __CF_USER_TEXT_ENCODING',
  // Their desktop and their agents.
  'DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS PULSE_SERVER BROWSER WSL_DISTRO_NAME WSL_INTEROP',
  'SSH_AUTH_SOCK SSH_AGENT_PID SSH_ASKPASS GNUPGHOME DOCKER_HOST DOCKER_CONTEXT',
  // Where version managers keep the `node` or `python` that their shims on PATH stand for.
  'NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR PYENV_ROOT JAVA_HOME DOTNET_ROOT',
  // Windows.
  'PATHEXT COMSPEC SYSTEMROOT SYSTEMDRIVE WINDIR OS COMPUTERNAME NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE',
  'USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PUBLIC ALLUSERSPROFILE PSMODULEPATH',
  'PROGRAMDATA (?:COMMON)?PROGRAM(?:FILES|FILES\\(X86\\)|W6432)',
];

const IS_INHERITED = new RegExp(`^(?:${INHERITED.join(' ').replaceAll(' ', '|')})$`, 'i');

/** The user's session without their keys, and what they gave this server. */
export function serverEnvironment(
  env: NodeJS.ProcessEnv,
  given: Record<string, string>,
  platform = process.platform,
): NodeJS.ProcessEnv {
  // Windows takes `Path` and `PATH` for one variable, and would keep either.
  const fold = (name: string): string => (platform === 'win32' ? name.toUpperCase() : name);
  const replaced = new Set(Object.keys(given).map(fold));
  const session = Object.entries(env).filter(([name]) => IS_INHERITED.test(name));
  const inherited = [...session, ...Object.entries(networkEnvironment(env))].filter(
    ([name]) => !replaced.has(fold(name)),
  );
  return { ...Object.fromEntries(inherited), ...given };
}
