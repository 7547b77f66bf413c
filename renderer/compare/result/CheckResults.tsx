import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckKind, CheckResult } from '#shared/contract/evals';
import { asText } from '#shared/json';

const LABELS: Record<CheckKind, string> = { exact: 'Exact', contains: 'Contains', schema: 'Schema', judge: 'Judge' };

/** More than a line and its tooltip can show. */
const MOST_CHARACTERS = 500;

export function CheckResults({ checks }: { checks: CheckResult[] }): ReactNode {
  if (checks.length === 0) return null;
  return (
    <ul aria-label="Checks" className="space-y-1 rounded-md border bg-sunken px-2 py-1.5 text-xs">
      {checks.map(({ kind, expected, passed, reason }, index) => {
        const Icon = passed ? Check : X;
        const wanted = asText(expected).slice(0, MOST_CHARACTERS);
        return (
          <li key={index}>
            <p className="flex items-center gap-1.5">
              <Icon
                role="img"
                aria-label={passed ? 'Passed' : 'Failed'}
                className={`size-3.5 ${passed ? 'text-success' : 'text-danger'}`}
              />
              <span className="font-medium">{LABELS[kind]}</span>{' '}
              <span dir="auto" className="truncate text-muted" title={wanted}>
                {wanted}
              </span>
            </p>
            {reason && <p className="any-script whitespace-pre-wrap pl-5 text-faint wrap-anywhere">{reason}</p>}
          </li>
        );
      })}
    </ul>
  );
}
