import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished, test } from 'vitest';
import { copyWorkingTree, execute, expectWorkingInstallation, NPM_FLAGS, SLOW } from './checkout';

test('a global install from a Git URL builds itself and works', { timeout: SLOW }, async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'repertoire-git-'));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
  const [repository, prefix] = [join(scratch, 'repository'), join(scratch, 'prefix')];
  copyWorkingTree(repository);

  const url = `git+${pathToFileURL(repository)}`;
  await execute(['npm', 'install', '--global', '--install-links', '--prefix', prefix, ...NPM_FLAGS, url], scratch);
  rmSync(repository, { recursive: true });
  await expectWorkingInstallation(join(prefix, 'bin/repertoire'));
});
