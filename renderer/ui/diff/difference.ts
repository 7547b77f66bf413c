import { diffArrays } from 'diff';

export type Piece = { kind: 'same' | 'removed' | 'added'; text: string };

/** The time that a diff takes grows with the square of its edits. Past these, a stretch is shown as replaced whole. */
const MOST_EDITS = { lines: 1000, words: 600 };

const LINES = /[^\n]*\n|[^\n]+/g;
/** Chinese and Japanese have no spaces, so there each character is a word. */
const WORDS = /(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{N}\p{M}_])+|[^\S\n]+|./gsu;

/** How one text became another, to the word. It is worked out only as far as it is read. */
export function* difference(before: string, after: string): Generator<Piece> {
  for (const stretch of stretches(before, after, LINES, MOST_EDITS.lines)) {
    if (typeof stretch === 'string') yield { kind: 'same', text: stretch };
    else yield* byWord(stretch);
  }
}

function* byWord(lines: Replacement): Generator<Piece> {
  for (const stretch of stretches(lines.removed, lines.added, WORDS, MOST_EDITS.words)) {
    if (typeof stretch === 'string') yield { kind: 'same', text: stretch };
    else for (const kind of ['removed', 'added'] as const) if (stretch[kind]) yield { kind, text: stretch[kind] };
  }
}

type Replacement = { removed: string; added: string };

/** What stayed, and what was replaced, by turns. */
function stretches(before: string, after: string, unit: RegExp, maxEditLength: number): (string | Replacement)[] {
  const changes = diffArrays<string>(before.match(unit) ?? [], after.match(unit) ?? [], { maxEditLength });
  if (!changes) return [{ removed: before, added: after }];
  const found: (string | Replacement)[] = [];
  for (const [index, { value, added, removed }] of changes.entries()) {
    const text = value.join('');
    const last = found.at(-1);
    // A space between two changed words joins them, so that a new phrase reads as one.
    const isJoint = text === ' ' && index > 0 && index < changes.length - 1;
    if (!added && !removed && !isJoint) found.push(text);
    else {
      const open = typeof last === 'object' ? last : { removed: '', added: '' };
      if (open !== last) found.push(open);
      if (!added) open.removed += text;
      if (!removed) open.added += text;
    }
  }
  return found;
}
