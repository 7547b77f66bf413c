import { textAt } from '#shared/formats/typescript/lock/lock';
import { labelOf } from '#shared/formats/typescript/lock/reach';
import { manifestAt } from '../packages/resolve';
import type { PackageFile } from './package-modules';

const NOTICE = /^(licen[cs]e|copying|notice)([.-][\w.-]*)?(?<!\.[cm]?[jt]s|\.json|\.map)$/i;

/** Comments that end a bundle. Most licences ask that their text goes wherever the code does. */
export function licencesOf(bundled: PackageFile[]): string {
  const packages = new Map(bundled.map(({ owner, files }) => [labelOf(owner), files]));
  const notices = [...packages].map(([label, files]) => {
    const licence = textAt(manifestAt(files, ''), 'license');
    const texts = [...files].filter(([path]) => NOTICE.test(path)).map(([, text]) => text.toString().trim());
    const notice = [licence ? `${label} (${licence})` : label, ...texts].join('\n\n');
    const lines = notice.split(/\r\n|[\r\n\u2028\u2029]/).map((line) => `// ${line}`.trimEnd());
    return `\n${lines.join('\n')}\n`;
  });
  return notices.sort().join('');
}
