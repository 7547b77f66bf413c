import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWord } from '#shared/shell-word';
import { APPARMOR_RESTRICTS, kernelSetting } from '../base/kernel-setting';

const PROFILE_FILE = '/etc/apparmor.d/repertoire-electron';

const NO_SANDBOX = /The SUID sandbox helper binary was found, but is not configured correctly|No usable sandbox!/;
const AS_ROOT = /Running as root without --no-sandbox is not supported/;

const appArmorRestricts = (): boolean => kernelSetting(APPARMOR_RESTRICTS) === '1';

/** What to do, if Electron's last words say that it could not make its sandbox. Turning that off is never the answer. */
export function sandboxRemedy(complaint: string, binary: string, byAppArmor = appArmorRestricts()): string | undefined {
  if (AS_ROOT.test(complaint)) return "Electron's sandbox does not work for root. Start the app as an ordinary user.";
  if (!NO_SANDBOX.test(complaint)) return undefined;
  const path = realpathSync(binary);
  const [cause, commands] = byAppArmor
    ? ['AppArmor keeps Electron from making its sandbox. Allow it once', allowInAppArmor(path)]
    : ["Electron's sandbox needs its helper here. Set that up, and again after each `npm ci`", trustHelper(path)];
  return `${cause}, then start the app again:\n\n${commands.map((command) => `    ${command}\n`).join('')}`;
}

/** The same profile as the deb installs. It goes by the path, so it outlasts a new Electron. */
function allowInAppArmor(binary: string): string[] {
  const pattern = binary.replace(/[\\"*?[\]{}^]/g, '\\$&');
  const profile = `abi <abi/4.0>, profile repertoire-electron "${pattern}" flags=(unconfined) { userns, }`;
  return [`printf '%s\\n' ${shellWord(profile)} | sudo tee ${PROFILE_FILE}`, `sudo apparmor_parser -r ${PROFILE_FILE}`];
}

function trustHelper(binary: string): string[] {
  const helper = shellWord(join(dirname(binary), 'chrome-sandbox'));
  return [`sudo chown root ${helper}`, `sudo chmod 4755 ${helper}`];
}
