import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { memo, type ReactNode, useMemo, useState } from 'react';
import type { Color } from '#shared/formats/highlighting';
import { isDiffLine } from '#shared/hunks';
import { MOST_HIGHLIGHTED_CHARACTERS } from '../Code';
import { formatCount } from '../format';
import { hunksOf, type Row, type ShownLine, shownRows, stretchesOf } from './rows';

const LINES = { atFirst: 300, more: 2000 };

const STYLES = {
  ' ': { row: '', ink: '', emphasis: '', label: '' },
  '+': { row: 'bg-success/8', ink: 'text-success', emphasis: 'bg-success/15', label: 'Added: ' },
  '-': { row: 'bg-danger/8', ink: 'text-danger', emphasis: 'bg-danger/15', label: 'Removed: ' },
};

const NO_COLORS: Color[] = [];

type PatchProps = {
  patch: string;
  /** Given for the diff of a file, which then has line numbers and colours. */
  language?: string;
  /** How many rows are drawn before a person asks for more. */
  atFirst?: number;
};

/** A unified diff, with the words that changed marked. */
export const Patch = memo(({ patch, language, atFirst = LINES.atFirst }: PatchProps): ReactNode => {
  const isNumbered = language !== undefined;
  const rows = useMemo(() => {
    const all = shownRows(patch);
    const [, first] = all;
    // With numbers, a hunk's header only says that lines are left out above it.
    return isNumbered && typeof first === 'object' && (first.old ?? first.new) === 1 ? all.slice(1) : all;
  }, [patch, isNumbered]);
  const colors = useColors(rows, patch.length <= MOST_HIGHLIGHTED_CHARACTERS ? language : undefined);
  const [shown, setShown] = useState(atFirst);
  const hidden = Math.max(0, rows.length - shown);
  return (
    <>
      <div className="grid grid-cols-[auto_auto_auto_1fr] font-mono text-xs leading-5 [tab-size:4]">
        {rows.slice(0, shown).map((row, index) =>
          isDiffLine(row) ? (
            <Line key={index} line={row} colors={colors.get(row) ?? NO_COLORS} isNumbered={isNumbered} />
          ) : (
            <div key={index} className="col-span-full whitespace-pre-wrap bg-hover px-3 text-faint wrap-anywhere">
              {row}
            </div>
          ),
        )}
      </div>
      {hidden > 0 && (
        <button
          type="button"
          className="h-8 w-full border-t text-accent-fg text-xs hover:bg-hover"
          onClick={() => setShown(shown + LINES.more)}
        >
          Show {hidden > LINES.more ? 'more of ' : ''}the other {formatCount(hidden, 'line')}
        </button>
      )}
    </>
  );
});

type LineProps = { line: ShownLine; colors: Color[]; isNumbered: boolean };

const Line = memo(({ line, colors, isNumbered }: LineProps): ReactNode => {
  const style = STYLES[line.mark];
  return (
    <div className={clsx('col-span-full grid grid-cols-subgrid', style.row)}>
      {isNumbered &&
        [line.old, line.new].map((number, side) => (
          <span key={side} aria-hidden className="min-w-9 select-none pl-2 text-right text-faint">
            {number}
          </span>
        ))}
      <span className={clsx('relative col-start-3 w-7 select-none text-center', style.ink)}>
        <span className="sr-only">{style.label}</span>
        <span aria-hidden>{line.mark}</span>
      </span>
      <span className="min-h-5 min-w-0 whitespace-pre-wrap pr-3 wrap-anywhere">
        {stretchesOf(line).map(({ from, to, differs }) => (
          <span key={from} className={clsx(differs && ['rounded-xs', style.emphasis])}>
            {/* The colours of a language are too faint on a mark. */}
            {colored(line.text, differs ? NO_COLORS : colors, from, to)}
          </span>
        ))}
        {line.lacksNewline && <span className="ml-2 select-none font-sans text-2xs text-faint">no line break</span>}
      </span>
    </div>
  );
});

function colored(text: string, colors: Color[], start: number, end: number): ReactNode[] {
  const pieces: ReactNode[] = [];
  let done = start;
  for (const color of colors) {
    const [from, to] = [Math.max(color.from, start), Math.min(color.to, end)];
    if (from >= to) continue;
    pieces.push(
      text.slice(done, from),
      <span key={from} className={color.className}>
        {text.slice(from, to)}
      </span>,
    );
    done = to;
  }
  return [...pieces, text.slice(done, end)];
}

/** Each side of a hunk is read as one text, so that a string or a comment may span its lines. */
function useColors(rows: Row[], language?: string): Map<ShownLine, Color[]> {
  const grammars = useQuery({
    queryKey: ['grammars'],
    queryFn: () => import('../highlight'),
    staleTime: 'static',
    enabled: language !== undefined,
  });
  const colorsOf = grammars.data?.colorsOf;
  return useMemo(() => {
    const byLine = new Map<ShownLine, Color[]>();
    if (!colorsOf || !language) return byLine;
    for (const side of hunksOf(rows).flatMap((lines) =>
      ['+', '-'].map((other) => lines.filter(({ mark }) => mark !== other)),
    )) {
      const colors = [...colorsOf(side.map(({ text }) => text).join('\n'), language)];
      let [start, next] = [0, 0];
      for (const line of side) {
        const end = start + line.text.length;
        const own: Color[] = [];
        for (let color = colors[next]; color && color.from < end; color = colors[++next]) {
          own.push({ ...color, from: color.from - start, to: color.to - start });
          if (color.to > end) break;
        }
        byLine.set(line, own);
        start = end + 1;
      }
    }
    return byLine;
  }, [rows, language, colorsOf]);
}
