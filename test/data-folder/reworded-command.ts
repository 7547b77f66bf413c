import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { HOST_BUNDLE } from '../../scripts/build-host.mjs';
import { ROOT } from '../environment';
import { tempFolder } from '../files';

/** Builds the command from sources in which one phrase is replaced, and gives its path. */
export async function rewordedCommand(phrase: string, replacement: string) {
  const root = tempFolder();
  for (const name of ['node_modules', 'resources']) symlinkSync(join(ROOT, name), join(root, name));
  copyFileSync(join(ROOT, 'package.json'), join(root, 'package.json'));
  const reword = {
    name: 'reword',
    transform: { filter: { code: phrase }, handler: (code: string) => code.replaceAll(phrase, replacement) },
  };
  await build({
    ...HOST_BUNDLE,
    plugins: [...HOST_BUNDLE.plugins, reword],
    output: { ...HOST_BUNDLE.output, dir: join(root, 'out') },
  });
  return join(root, 'out/repertoire.cjs');
}
