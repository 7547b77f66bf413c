import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { memo, type ReactNode, useMemo, useState } from 'react';
import type { Color } from '#shared/formats/highlighting';
import { MOST_HIGHLIGHTED_CHARACTERS } from '../../ui/Code';
import { formatCount } from '../../ui/format';
import { type ShownHunk, type ShownLine, shownHunks } from './hunks';

const LINES = { atFirst: 300, more: 2000 };

const STYLES = {
  ' ': { row: '', ink: '', emphasis: '', label: '' },
  '+': { row: 'bg-success/8', ink: 'text-success', emphasis: 'bg-success/15', label: 'Added: ' },
  '-': { row: 'bg-danger/8', ink: 'text-danger', emphasis: 'bg-danger/15', label: 'Removed: ' },
};

/** One file's diff, with line numbers and the colours of its language. */
export const Patch = memo(({ patch, language }: { patch: string; language: string }): ReactNode => {
  const hunks = useMemo(() => shownHunks(patch), [patch]);
  const colors = useColors(hunks, patch.length <= MOST_HIGHLIGHTED_CHARACTERS ? language : '');
  const [shown, setShown] = useState(LINES.atFirst);
  const rows = hunks.flatMap(({ header, lines }) => {
    const isAtTop = (lines[0]?.old ?? lines[0]?.new) === 1;
    return isAtTop ? lines : [header, ...lines];
  });
  const hidden = rows.slice(shown).filter((row) => typeof row !== 'string').length;
  return (
    <>
      <div className="grid grid-cols-[auto_auto_auto_1fr] font-mono text-xs leading-5 [tab-size:4]">
        {rows.slice(0, shown).map((row, index) =>
          typeof row === 'string' ? (
            <div key={index} className="col-span-full select-none bg-hover px-3 py-0.5 text-faint">
              {row}
            </div>
          ) : (
            <Line key={index} line={row} colors={colors.get(row) ?? []} />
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

function Line({ line, colors }: { line: ShownLine; colors: Color[] }): ReactNode {
  const { text, emphasis: [from, to] = [0, 0] } = line;
  const style = STYLES[line.mark];
  const number = 'min-w-9 select-none pl-2 text-right text-faint';
  const part = (start: number, end: number): ReactNode[] => colored(text, colors, start, end);
  return (
    <div className={clsx('col-span-full grid grid-cols-subgrid', style.row)}>
      <span aria-hidden className={number}>
        {line.old}
      </span>
      <span aria-hidden className={number}>
        {line.new}
      </span>
      <span className={clsx('relative w-7 select-none text-center', style.ink)}>
        <span aria-hidden>{line.mark}</span>
        <span className="sr-only">{style.label}</span>
      </span>
      <span className="min-w-0 whitespace-pre-wrap pr-3 wrap-anywhere">
        {part(0, from)}
        {to > from && <span className={clsx('rounded-xs', style.emphasis)}>{part(from, to)}</span>}
        {part(to, text.length)}
        {line.lacksNewline && <span className="ml-2 select-none font-sans text-2xs text-faint">no line break</span>}
      </span>
    </div>
  );
}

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
function useColors(hunks: ShownHunk[], language: string): Map<ShownLine, Color[]> {
  const grammars = useQuery({
    queryKey: ['grammars'],
    queryFn: () => import('../../ui/highlight'),
    staleTime: 'static',
  });
  const colorsOf = grammars.data?.colorsOf;
  return useMemo(() => {
    const byLine = new Map<ShownLine, Color[]>();
    if (!colorsOf) return byLine;
    for (const side of hunks.flatMap(({ lines }) =>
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
  }, [hunks, language, colorsOf]);
}
