import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '#shared/failure';
import type { Formats } from '../../formats';
import { type Checked, checkProgram, requireValid } from '../reading/check';
import type { ProgramReader } from '../reading/read';
import { parseReference } from '../reference';
import type { Locator } from './freeze';

type Deps = { formats: Formats; read: ProgramReader };

/** Finds a dependency among the programs of one folder, and failing that, asks `elsewhere`. */
export function locateBeside(deps: Deps, folder: string, elsewhere: Locator): Locator {
  let siblings: Promise<Checked[]> | undefined;
  const locate: Locator = async (reference) => {
    siblings ??= checkSiblings(deps, folder);
    const { name, selector } = parseReference(reference);
    const named = (await siblings).filter(({ report }) => report.name === name);
    const fitting = named.filter(({ description }) => !selector || !description || description.version === selector);
    const valid = fitting.filter(({ report }) => report.ok);
    if (valid.length > 1) {
      // A backup copy does not compete with the program that is authorized.
      const chosen = await elsewhere(reference).catch(() => undefined);
      const digest = chosen && ('snapshot' in chosen ? chosen.snapshot : chosen.program).digest;
      if (chosen && valid.some((sibling) => sibling.digest === digest)) return chosen;
      const entries = valid.map(({ source }) => source.entry).join(' and ');
      throw new Failure('ambiguous', `${entries} in ${folder} have the same name. Rename one.`);
    }
    const match = valid[0] ?? fitting[0];
    return match ? { program: requireValid(match), locate } : elsewhere(reference);
  };
  return locate;
}

async function checkSiblings({ formats, read }: Deps, folder: string): Promise<Checked[]> {
  const siblings: Checked[] = [];
  for (const child of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, child.name);
    const isCandidate = formats.all.some(({ layout }) =>
      layout.kind === 'file'
        ? child.isFile() && layout.matches(child.name)
        : child.isDirectory() && existsSync(join(path, layout.marker)),
    );
    if (isCandidate) siblings.push(await checkProgram(await read(path)));
  }
  return siblings;
}
