import { type ReactNode, useEffect, useReducer } from 'react';
import { formatDateTime, formatDuration, formatRelative } from './format';

/** The present time, rendering again at each interval; without one, only when the component does. */
export function useNow(intervalMs?: number): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (intervalMs === undefined) return;
    const timer = setInterval(tick, intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return Date.now();
}

export function RelativeTime({ time, className }: { time: number; className?: string }): ReactNode {
  return (
    <time dateTime={new Date(time).toISOString()} title={formatDateTime(time)} className={className}>
      {formatRelative(time, useNow(30_000))}
    </time>
  );
}

/** Counts up until `to` is known. */
export function Duration({ from, to }: { from: number; to?: number }): ReactNode {
  const now = useNow(to === undefined ? 1000 : undefined);
  return <span className="tabular-nums">{formatDuration((to ?? now) - from)}</span>;
}
