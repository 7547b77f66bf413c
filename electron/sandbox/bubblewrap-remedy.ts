import { existsSync } from 'node:fs';
import { APPARMOR_RESTRICTS, kernelSetting } from '../base/kernel-setting';

const INSTALLERS = {
  '/usr/bin/apt-get': 'sudo apt-get install bubblewrap',
  '/usr/bin/dnf': 'sudo dnf install bubblewrap',
  '/usr/bin/pacman': 'sudo pacman -S bubblewrap',
  '/usr/bin/zypper': 'sudo zypper install bubblewrap',
  '/sbin/apk': 'sudo apk add bubblewrap',
};

const APPARMOR_REMEDY =
  'AppArmor restricts user namespaces. Run: sudo apt-get install apparmor-profiles && ' +
  'sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && ' +
  'sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict';

const CONTAINER_REMEDY =
  'Allow unprivileged user namespaces on this system. A Docker container needs: ' +
  '--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined';

/** Settings that turn user namespaces off when they are 0, each with a value that turns them on. */
const SWITCHES = { 'kernel.unprivileged_userns_clone': 1, 'user.max_user_namespaces': 15_000 };

/** The same complaint has several causes, so the kernel is asked which one holds. */
export function bubblewrapRemedy(complaint: string, setting = kernelSetting): string {
  if (complaint.includes('bwrap was not found')) {
    const [, command] = Object.entries(INSTALLERS).find(([manager]) => existsSync(manager)) ?? [];
    return command ? `Install it: ${command}` : 'Install bubblewrap with your package manager.';
  }
  if (complaint.includes('Unknown option')) {
    return 'This bubblewrap is too old. Put version 0.8 or later first on the PATH: https://github.com/containers/bubblewrap';
  }
  const off = Object.entries(SWITCHES).find(([name]) => setting(name) === '0');
  if (off) {
    const assignment = off.join('=');
    return `User namespaces are turned off. Run: sudo sysctl ${assignment}, and put ${assignment} in /etc/sysctl.d to keep it.`;
  }
  const isRestricted = setting(APPARMOR_RESTRICTS) === '1';
  return isRestricted && /uid map|RTM_NEWADDR/.test(complaint) ? APPARMOR_REMEDY : CONTAINER_REMEDY;
}
