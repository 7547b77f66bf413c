import { type ReactNode, useMemo, useState } from 'react';
import type { Json } from '#shared/json';
import { revealed } from '#shared/text';
import { asDocument } from '../../runs/RawValue';
import { Button } from '../../ui/Button';
import { difference, type Piece } from '../../ui/diff/difference';

/** In characters: what is laid out at first, how much each press adds, and what a fold leaves at each end and hides. */
const SHOWN = { first: 10_000, more: 100_000, context: 150, leastSkipped: 1500 };

const STYLES = {
  same: undefined,
  removed: 'rounded-xs bg-danger/10 text-danger decoration-danger/40 has-[+ins]:mr-1',
  added: 'rounded-xs bg-success/12 text-success no-underline',
};
const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;

/** `skipped` more characters of its kind stand before it. */
type Shown = Piece & { skipped?: number };

/** An output exactly as it is, with what differs from `baseline` marked in it. */
export function OutputDiff({ output, baseline }: { output: Json; baseline?: Json }): ReactNode {
  const [most, setMost] = useState(SHOWN.first);
  const { pieces, isCut } = useMemo(() => {
    const text = asDocument(output);
    return baseline === undefined
      ? upTo(most, [{ kind: 'same', text }])
      : upTo(most, folded(difference(asDocument(baseline), text)));
  }, [output, baseline, most]);
  if (pieces.every(({ text }) => text === '')) return <p className="text-faint">Empty</p>;
  return (
    <div>
      <p
        className={`any-script whitespace-pre-wrap wrap-anywhere ${typeof output === 'string' ? '' : 'font-mono text-xs'}`}
      >
        {pieces.map((piece, index) => (
          <PieceView key={index} {...piece} />
        ))}
        {isCut && '…'}
      </p>
      {isCut && (
        <Button size="sm" className="mt-1.5" onClick={() => setMost(most + SHOWN.more)}>
          Show more
        </Button>
      )}
    </div>
  );
}

function PieceView({ kind, text, skipped }: Shown): ReactNode {
  const Tag = TAGS[kind];
  return (
    <>
      {skipped && (
        <span className="my-1.5 block select-none rounded-sm bg-hover text-center font-sans text-faint text-xs">
          {skipped.toLocaleString('en')} {kind === 'same' ? 'unchanged' : 'removed'} characters
        </span>
      )}
      <Tag className={STYLES[kind]}>{revealed(text)}</Tag>
    </>
  );
}

/** Leaves out the middle of a long stretch that is not new, so that what is new is seen at once. */
function* folded(pieces: Iterable<Piece>): Generator<Shown> {
  for (const { kind, text } of pieces) {
    const skipped = text.length - 2 * SHOWN.context;
    if (kind === 'added' || skipped < SHOWN.leastSkipped) yield { kind, text };
    else
      yield* [
        { kind, text: text.slice(0, SHOWN.context) },
        { kind, text: text.slice(-SHOWN.context), skipped },
      ];
  }
}

function upTo(most: number, all: Iterable<Shown>): { pieces: Shown[]; isCut: boolean } {
  const pieces: Shown[] = [];
  let room = most;
  for (const piece of all) {
    pieces.push({ ...piece, text: piece.text.slice(0, room) });
    room -= piece.text.length;
    if (room < 0) return { pieces, isCut: true };
  }
  return { pieces, isCut: false };
}
