import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import ignore, { type Ignore } from 'ignore';
import type { Format } from '#shared/formats/format';
import { isRecording, isRecordingOf } from '#shared/recordings/names';
import type { Pace } from '../../base/pace';
import type { FolderVisitor } from '../reading/list-files';
import { pathIn } from '../reading/scoped-path';

/** A folder or file that is named like a program. */
export interface Candidate {
  format: Format;
  /** POSIX and relative to the scope; `.` when the scope itself is the program. */
  path: string;
  absolute: string;
  companions: string[];
}

export interface Walk {
  formats: readonly Format[];
  root: string;
  /** The scope within the checkout: empty, or a POSIX path that ends in a slash. */
  prefix: string;
  /** Real paths of folders to stay out of. */
  excluded: ReadonlySet<string>;
  pace: Pace;
  onFolder?: FolderVisitor;
  /** Answers whether the candidate is a program. The walk does not enter one that is. */
  visit(candidate: Candidate): Promise<boolean>;
}

/** One `.gitignore`, and the path of its folder within the checkout. */
type Rules = { base: string; patterns: Ignore };

const NEVER_ENTERED = new Set(['.git', 'node_modules']);
/** Errors that do not fail a scan: a subfolder has just vanished, or belongs to another user. */
const HARMLESS = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM']);

/** Walks a checkout as Git sees it. It follows no symbolic link and runs nothing. */
export function discover(walk: Walk): Promise<void> {
  return walkFolder(walk, '', []);
}

async function walkFolder(walk: Walk, base: string, inherited: Rules[]): Promise<void> {
  const folder = pathIn(walk.root, base.slice(0, -1));
  if (base !== '' && walk.excluded.has(folder)) return;
  await walk.pace();
  walk.onFolder?.(folder);
  const children = readFolder(folder, base.length <= walk.prefix.length);
  const files = children.filter((child) => !child.isDirectory()).map(({ name }) => name);
  const inScope = base.startsWith(walk.prefix);
  if (inScope && (await isPackage(walk, base, folder, files))) return;

  const hasRules = children.some((child) => child.name === '.gitignore' && child.isFile());
  const rules = hasRules ? [...inherited, readRules(base, folder)] : inherited;
  const companionsOf = companionFinder(files);
  for (const child of children) {
    const path = base + child.name;
    if (child.isDirectory()) {
      const enters = inScope ? !isIgnored(rules, `${path}/`) : walk.prefix.startsWith(`${path}/`);
      if (enters && !NEVER_ENTERED.has(child.name)) await walkFolder(walk, `${path}/`, rules);
    } else if (inScope && child.isFile()) {
      const format = walk.formats.find(({ layout }) => layout.kind === 'file' && layout.matches(child.name));
      if (!format || isIgnored(rules, path)) continue;
      const [absolute, companions] = [pathIn(folder, child.name), companionsOf(format, child.name)];
      await walk.visit({ format, path: path.slice(walk.prefix.length), absolute, companions });
    }
  }
}

async function isPackage(walk: Walk, base: string, absolute: string, files: string[]): Promise<boolean> {
  const format = walk.formats.find(({ layout }) => layout.kind === 'folder' && files.includes(layout.marker));
  const path = base.slice(walk.prefix.length, -1) || '.';
  return format !== undefined && walk.visit({ format, path, absolute, companions: [] });
}

function readFolder(folder: string, essential: boolean): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (essential || !HARMLESS.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return [];
  }
}

function readRules(base: string, folder: string): Rules {
  const text = new TextDecoder().decode(readFileSync(pathIn(folder, '.gitignore')));
  return { base, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) };
}

/** The nearest `.gitignore` that has a pattern for the path decides. */
function isIgnored(rules: Rules[], path: string): boolean {
  for (const { base, patterns } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Finds a single-file program's other files. Shared ones are listed once, since a folder may hold thousands. */
function companionFinder(files: string[]): (format: Format, entry: string) => string[] {
  const present = new Set(files);
  const recordings = files.filter(isRecording);
  const sharedByFormat = new Map<Format, string[]>();

  return (format, entry) => {
    const { layout } = format;
    if (layout.kind === 'folder') return [];
    const shared = sharedByFormat.get(format) ?? files.filter((file) => layout.isShared?.(file));
    sharedByFormat.set(format, shared);
    const recorded = recordings.filter((file) => isRecordingOf(layout, entry, file));
    return [...layout.companionsOf(entry), ...shared, ...recorded].filter(
      (file) => file !== entry && present.has(file),
    );
  };
}
