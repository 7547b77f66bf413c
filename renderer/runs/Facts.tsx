import type { ReactNode } from 'react';
import type { Usage } from '#shared/contract/runs';
import { formatCost } from '../ui/format';

/** Labelled values in two columns. One whose value is missing is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[7.5rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <div key={label} className="contents">
              <dt className="text-faint">{label}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function usageFacts(usage?: Usage): Record<string, string> {
  if (!usage) return {};
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens, costUsd } = usage;
  const cache = [
    cachedTokens && `${cachedTokens.toLocaleString('en')} read`,
    cacheWriteTokens && `${cacheWriteTokens.toLocaleString('en')} written`,
  ];
  return {
    Tokens: `${inputTokens.toLocaleString('en')} in · ${outputTokens.toLocaleString('en')} out`,
    'Cached input': cache.filter(Boolean).join(' · '),
    Cost: costUsd === null ? 'Unknown: a model has no known price, or a request was cut off' : formatCost(costUsd),
  };
}

export const Mono = ({ children }: { children: ReactNode }): ReactNode => (
  <span className="font-mono text-xs">{children}</span>
);
