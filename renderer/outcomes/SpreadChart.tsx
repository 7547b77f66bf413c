import type { ReactNode } from 'react';
import type { Spread } from '#shared/contract/outcomes';
import { Section } from '../ui/Page';

export type SpreadRow = { key: string; name: string; spread?: Spread; remark?: string };

type SpreadChartProps = { title: string; rows: SpreadRow[]; format(value: number): string };

/** All rows share one scale from zero. The bar ends at the median, and the line spans the least to the most. */
export function SpreadChart({ title, rows, format }: SpreadChartProps): ReactNode {
  const most = rows.reduce((max, { spread }) => Math.max(max, spread?.max ?? 0), 0);
  const share = (value: number): string => `${most && (100 * value) / most}%`;
  return (
    <Section title={title} action={<span className="text-faint text-xs">Median and range</span>}>
      <ul className="space-y-2.5">
        {rows.map(({ key, name, spread, remark }) => (
          <li key={key} aria-label={name}>
            <p className="flex items-baseline gap-2 whitespace-nowrap text-xs tabular-nums">
              <span className="min-w-0 flex-1 truncate text-muted" title={name}>
                {name}
              </span>
              {remark && <span className="text-faint">{remark}</span>}
              {spread && spread.min < spread.max && (
                <span className="text-faint">
                  {format(spread.min)} – {format(spread.max)}
                </span>
              )}
              {spread && <span className="font-medium">{format(spread.median)}</span>}
            </p>
            <div aria-hidden className="relative mt-1 h-2 rounded-xs bg-hover">
              {spread && (
                <>
                  <div className="h-full rounded-xs bg-accent/45" style={{ width: share(spread.median) }} />
                  <div
                    className="absolute inset-y-0 flex items-center border-muted border-x"
                    style={{ left: share(spread.min), width: share(spread.max - spread.min) }}
                  >
                    <div className="h-px flex-1 bg-muted" />
                  </div>
                </>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
