import { diffArrays } from 'diff';
import type { ProgramSource } from '#shared/formats/format';
import { encodeText } from '#shared/text';
import { fileText } from '../catalog/reading/file-text';
import { inStyleOf, withPlainEndings } from './line-endings';

type Files = ProgramSource['files'];

/** What two sides made of the same `base`. */
export type Sides<Content> = { base: Content; mine: Content; theirs: Content };

/** Lines that take the place of those of the base from `start` up to `end`. */
type Hunk = { side: 'mine' | 'theirs'; start: number; end: number; lines: string[] };

const SEARCH_MS = 2_000;

/** `changed` has the new bytes of each of my files that must change, and nothing for one that must go. */
export function mergeFiles({ base, mine, theirs }: Sides<Files>): {
  changed: Map<string, Uint8Array | undefined>;
  conflicts: string[];
} {
  const changed = new Map<string, Uint8Array | undefined>();
  const conflicts: string[] = [];
  for (const file of [...new Set([...base.keys(), ...theirs.keys()])].sort()) {
    const { bytes, isClean } = mergeFile({ base: base.get(file), mine: mine.get(file), theirs: theirs.get(file) });
    if (!isSame(bytes, mine.get(file))) changed.set(file, bytes);
    if (!isClean) conflicts.push(file);
  }
  return { changed, conflicts };
}

const isSame = (a?: Uint8Array, b?: Uint8Array): boolean => (a && b ? Buffer.compare(a, b) === 0 : a === b);

function mergeFile({ base, mine, theirs }: Sides<Uint8Array | undefined>): { bytes?: Uint8Array; isClean: boolean } {
  if (isSame(base, theirs) || isSame(mine, theirs)) return { bytes: mine, isClean: true };
  if (isSame(base, mine)) return { bytes: theirs, isClean: true };
  const [old, my, their] = [base ?? new Uint8Array(), mine, theirs].map(plainText);
  // A file that one side removed, or that is not text, has no lines to merge. Mine could not be had back.
  if (!mine || old === undefined || my === undefined || their === undefined) {
    return { bytes: mine ?? theirs, isClean: false };
  }
  const { text, isClean } = mergeText({ base: old, mine: my, theirs: their });
  return { bytes: encodeText(inStyleOf(Buffer.from(mine).toString(), text)), isClean };
}

function plainText(bytes?: Uint8Array): string | undefined {
  const text = bytes && fileText(bytes);
  return typeof text === 'string' ? withPlainEndings(text) : undefined;
}

/** Where both sides changed the same or adjacent lines, both versions are kept between Git's markers. */
export function mergeText(texts: Sides<string>): { text: string; isClean: boolean } {
  const base = linesOf(texts.base);
  const hunks = (['mine', 'theirs'] as const).flatMap((side) => hunksOf(side, base, linesOf(texts[side])));
  let [text, at, isClean] = ['', 0, true];
  for (const { start, end, members } of touchingGroups(hunks)) {
    const [mine = '', theirs = ''] = ['mine', 'theirs'].map((side) => {
      const own = members.filter((hunk) => hunk.side === side);
      return applied(base, own, start, end);
    });
    const old = base.slice(start, end).join('');
    const agreed = mine === old ? theirs : theirs === old || theirs === mine ? mine : undefined;
    text += base.slice(at, start).join('') + (agreed ?? marked(mine, theirs));
    isClean &&= agreed !== undefined;
    at = end;
  }
  return { text: text + base.slice(at).join(''), isClean };
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function hunksOf(side: Hunk['side'], base: string[], lines: string[]): Hunk[] {
  const parts = diffArrays(base, lines, { timeout: SEARCH_MS });
  if (!parts) return [{ side, start: 0, end: base.length, lines }];
  let at = 0;
  return parts.flatMap(({ added, removed, value }) => {
    const start = at;
    if (!added) at += value.length;
    return added || removed ? { side, start, end: at, lines: added ? value : [] } : [];
  });
}

function touchingGroups(hunks: Hunk[]): { start: number; end: number; members: Hunk[] }[] {
  const groups: ReturnType<typeof touchingGroups> = [];
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start)) {
    const last = groups.at(-1);
    if (last && hunk.start <= last.end) {
      last.end = Math.max(last.end, hunk.end);
      last.members.push(hunk);
    } else groups.push({ start: hunk.start, end: hunk.end, members: [hunk] });
  }
  return groups;
}

function applied(base: string[], hunks: Hunk[], start: number, end: number): string {
  let [text, at] = ['', start];
  for (const hunk of hunks) {
    text += base.slice(at, hunk.start).join('') + hunk.lines.join('');
    at = hunk.end;
  }
  return text + base.slice(at, end).join('');
}

function marked(...sides: [mine: string, theirs: string]): string {
  const [mine, theirs] = sides.map((text) => text.replace(/[^\n]$/, '$&\n'));
  return `<<<<<<< yours\n${mine}=======\n${theirs}>>>>>>> published\n`;
}
