import { type Failure, type FolderEntry, grep, list, readText } from 'repertoire/program';
import { anchorsIn, linksIn, resolve, type Target } from './links';
import { count, escaped, table } from './markdown';

interface Folder {
  text(path: string): Promise<string>;
  entries(path: string): Promise<FolderEntry[]>;
  anchors(path: string): Promise<Set<string>>;
}

/**
 * Find the links in Markdown files that lead to a missing file, image or heading.
 *
 * It reads each `.md` file in the working folder that `.gitignore` does not name, and changes nothing. Inline links,
 * reference definitions, and `href` and `src` in HTML count. Fenced code, inline code and comments do not.
 *
 * It follows a link as GitHub does: capitals matter in a path, `/` is the working folder, and `#first-steps` is the
 * heading "First steps". Links to the web, or out of the working folder, are counted and not checked.
 *
 * @tags files, docs
 */
export default async function (): Promise<string> {
  const pages = await grep('^', { glob: '*.md' });
  if (pages.length === 0) return 'There are no Markdown files in this folder.';

  const folder = openFolder();
  const broken: string[][] = [];
  let checked = 0;
  let unchecked = 0;
  for (const page of pages) {
    for (const { line, address } of linksIn(await folder.text(page))) {
      const target = resolve(address, page);
      const fault = target && (await faultOf(target, folder).catch(({ message }: Failure) => message));
      if (fault) broken.push([`${page}:${line}`, address, fault].map(escaped));
      if (target) checked++;
      else unchecked++;
    }
  }

  const verdict = broken.length === 0 ? 'No broken links' : count(broken.length, 'broken link');
  const sections = [`**${verdict}.** Checked ${count(checked, 'link')} in ${count(pages.length, 'Markdown file')}.`];
  if (broken.length > 0) sections.push(table({ Where: 'left', Link: 'left', Problem: 'left' }, broken));
  if (unchecked > 0) sections.push(`Not checked: ${count(unchecked, 'link')} to the web or out of this folder.`);
  return sections.join('\n\n');
}

async function faultOf({ names, anchor }: Target, folder: Folder): Promise<string | undefined> {
  let path = '.';
  let isFile = false;
  // Name by name, since Windows and macOS would open a path whose capitals are wrong.
  for (const name of names) {
    const entries: FolderEntry[] = isFile ? [] : await folder.entries(path);
    const entry = entries.find((other) => other.name.normalize() === name);
    if (!entry) {
      const similar = entries.find((other) => other.name.toLowerCase() === name.toLowerCase());
      return similar ? `${name} is spelled ${similar.name}` : `${name} does not exist`;
    }
    path = path === '.' ? entry.name : `${path}/${entry.name}`;
    isFile = entry.kind === 'file';
  }
  if (!path.endsWith('.md') || ['', 'top'].includes(anchor)) return undefined;
  return (await folder.anchors(path)).has(anchor) ? undefined : 'No such heading';
}

/** The working folder, of which each part is read once, however many links lead to it. */
function openFolder(): Folder {
  const text = once(readText);
  return {
    text,
    entries: once((path) => list(path, { showHidden: true })),
    anchors: once(async (path) => anchorsIn(await text(path))),
  };
}

function once<Value>(read: (path: string) => Value): (path: string) => Value {
  const known = new Map<string, Value>();
  return (path) => {
    const value = known.get(path) ?? read(path);
    known.set(path, value);
    return value;
  };
}
