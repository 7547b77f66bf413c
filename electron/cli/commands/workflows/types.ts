import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Failure } from '#shared/failure';
import type { Reply, Session } from '../../session';

const DECLARATIONS = 'repertoire.d.ts';
const SETTINGS = 'tsconfig.json';

/** As programs are bundled and run: with the standard globals, and neither Node nor the DOM. */
const COMPILER_OPTIONS = {
  target: 'ES2023',
  lib: ['ESNext', 'WebWorker'],
  types: [],
  module: 'Preserve',
  moduleResolution: 'Bundler',
  allowImportingTsExtensions: true,
  strict: true,
  noImplicitAny: false,
  skipLibCheck: true,
  noEmit: true,
};

function settingsFor(folder: string): string | undefined {
  if (existsSync(join(folder, SETTINGS))) return join(folder, SETTINGS);
  return dirname(folder) === folder ? undefined : settingsFor(dirname(folder));
}

const firstLine = (text: string): string | undefined => text.trimStart().split(/\r?\n/, 1)[0];

/** Gives an editor our libraries' types in a project that has not installed Repertoire. */
export async function writeTypes({ installation }: Session, given: string): Promise<Reply> {
  const folder = resolve(given);
  const path = join(folder, DECLARATIONS);
  const declarations = await readFile(join(installation.root, 'out', 'types', DECLARATIONS), 'utf8');
  if (existsSync(path) && firstLine(await readFile(path, 'utf8')) !== firstLine(declarations)) {
    throw new Failure('already_exists', `${path} exists, and this command did not write it. Rename it first.`);
  }
  await mkdir(folder, { recursive: true });
  await writeFile(path, declarations);

  const existing = settingsFor(folder);
  const settings = existing ?? join(folder, SETTINGS);
  if (!existing) await writeFile(settings, `${JSON.stringify({ compilerOptions: COMPILER_OPTIONS }, null, 2)}\n`);
  const files = existing ? [path] : [path, settings];
  const advice = existing ? [`If your editor does not find it, add it to "include" in ${existing}.`] : [];
  return { json: { ok: true, files }, text: [...files.map((file) => `Wrote ${file}`), ...advice].join('\n') };
}
