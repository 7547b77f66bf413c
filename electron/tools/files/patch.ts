import { Failure, messageOf } from '#shared/failure';
import { endingOf, withEnding } from './text-edits';

type Rewrite = (lines: string) => string;

/** What a patch does to one file. Without `from` it adds the file, and without `to` it deletes it. */
export interface FilePatch {
  from?: string;
  to?: string;
  /** The permissions that it asks for, as Git writes them, where they are not the ordinary ones or are a change. */
  mode?: string;
  /** Whatever the patch quotes or adds goes through `rewrite` first. */
  apply(text: string, rewrite?: Rewrite): string;
}

/** Each line starts with a space, a plus or a minus. */
type Hunk = { anchor: string; lines: string[]; atEnd: boolean };

const invalid = (message: string): Failure => new Failure('invalid_patch', message);

const mismatch = (name: string): Failure =>
  new Failure('no_match', `The patch does not fit ${name}. Read the file again, and copy its lines exactly.`);

function rewritten<Part extends { lines: string[] }>(hunks: Part[], rewrite?: Rewrite): Part[] {
  const filled = hunks.filter(({ lines }) => lines.length > 0);
  return rewrite ? filled.map((hunk) => ({ ...hunk, lines: rewrite(hunk.lines.join('\n')).split('\n') })) : filled;
}

function applyHunks(name: string, text: string, hunks: Hunk[]): string {
  const ending = endingOf(text);
  const isOpenEnded = text !== '' && !text.endsWith('\n');
  const lines = (isOpenEnded ? text + ending : text).match(/[^\n]*\n/g) ?? [];
  const bare = lines.map((line) => withEnding(line, ''));
  let result = '';
  let cursor = 0;
  for (const { anchor, lines: edits, atEnd } of hunks) {
    const old = edits.filter((edit) => !edit.startsWith('+')).map((edit) => edit.slice(1));
    let at = anchor ? bare.findIndex((line, index) => index >= cursor && line.trim() === anchor) : cursor;
    if (at < 0) throw mismatch(name);
    if (atEnd) at = Math.max(at, lines.length - old.length);
    else if (old.length === 0) at = anchor ? at + 1 : lines.length;
    while (!old.every((line, index) => bare[at + index] === line)) if (++at >= lines.length) throw mismatch(name);

    result += lines.slice(cursor, at).join('');
    cursor = at;
    for (const edit of edits) {
      if (edit.startsWith('+')) result += edit.slice(1) + ending;
      else if (edit.startsWith('-')) cursor++;
      else result += lines[cursor++];
    }
  }
  result += lines.slice(cursor).join('');
  return isOpenEnded ? result.replace(/\r?\n$/, '') : result;
}

/** The `*** Begin Patch` form, which finds its place by context and has no line numbers. */
function parseEnvelope(lines: string[]): FilePatch[] {
  if (lines.at(-1) !== '*** End Patch') throw invalid('The patch does not end with "*** End Patch".');
  const files: (FilePatch & { hunks: Hunk[] })[] = [];
  for (const [index, line] of lines.slice(1, -1).entries()) {
    const [, verb, path = ''] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/.exec(line) ?? [];
    const file = files.at(-1);
    const hunk = file?.hunks.at(-1);
    if (verb?.endsWith('File')) {
      const hunks: Hunk[] = [{ anchor: '', lines: [], atEnd: false }];
      files.push({
        from: verb === 'Add File' ? undefined : path,
        to: verb === 'Delete File' ? undefined : path,
        hunks,
        apply: (text, rewrite) => {
          const anchored = hunks.map((each) => ({ ...each, anchor: rewrite?.(each.anchor) ?? each.anchor }));
          return applyHunks(path, text, rewritten(anchored, rewrite));
        },
      });
    } else if (file && verb) file.to = path;
    else if (file && line.startsWith('@@')) file.hunks.push({ anchor: line.slice(2).trim(), lines: [], atEnd: false });
    else if (hunk && line === '*** End of File') hunk.atEnd = true;
    else if (hunk && /^([ +-]|$)/.test(line)) hunk.lines.push(line || (file?.from ? ' ' : '+'));
    else throw invalid(`Line ${index + 2} of the patch is neither a header nor starts with a space, "+" or "-".`);
  }
  return files;
}

async function parseUnified(patch: string): Promise<FilePatch[]> {
  const { applyPatch, parsePatch } = await import('diff');
  const pathOf = (name?: string): string | undefined =>
    name === '/dev/null' ? undefined : name?.replace(/^[ab]\//, '');
  try {
    return parsePatch(patch).map((file) => {
      const [from, to] = [pathOf(file.oldFileName), pathOf(file.newFileName)];
      if (file.isBinary || file.isCopy) throw new Error(`${to} is binary or a copy, which a patch cannot carry here.`);
      const apply = (text: string, rewrite?: Rewrite): string => {
        const patched = applyPatch(text, { ...file, hunks: rewritten(file.hunks, rewrite) });
        // A deletion quotes what it deletes, so lines that remain are ones that its author has not seen.
        if (patched === false || (!to && file.hunks.length > 0 && patched !== ''))
          throw mismatch(from ?? to ?? 'the file');
        return patched;
      };
      const isOrdinary = file.newMode === (file.oldMode ?? '100644');
      return { from, to, mode: isOrdinary ? undefined : file.newMode, apply };
    });
  } catch (error) {
    throw invalid(`The patch is not a valid unified diff. ${messageOf(error)}`);
  }
}

export async function parseFilePatches(patch: string): Promise<FilePatch[]> {
  const lines = patch.trim().split(/\r?\n/);
  const parsed = lines[0] === '*** Begin Patch' ? parseEnvelope(lines) : await parseUnified(patch);
  const files = parsed.filter(({ from, to }) => from ?? to);
  if (files.length === 0) throw invalid('The patch names no file. Give a unified diff, or a "*** Begin Patch" block.');
  return files;
}
