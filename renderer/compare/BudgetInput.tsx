import type { ComponentProps, ReactNode } from 'react';
import { Input } from '../ui/Input';

export const BUDGET_RULE = 'Write the budget as dollars above 0, such as 2.50.';

/** Nothing for an empty field, and NaN for text that is no budget. */
export function dollarsIn(typed: string): number | undefined {
  if (typed.trim() === '') return undefined;
  return Number(/^\s*\$?(\d+\.?\d*|\.\d+)\s*$/.exec(typed)?.[1]) || Number.NaN;
}

/** It holds text, since a number field reads a mistyped amount as none, and that would be no limit. */
export function BudgetInput(props: ComponentProps<'input'>): ReactNode {
  return (
    <div className="relative w-36">
      <span aria-hidden className="pointer-events-none absolute top-1.5 left-2.5 text-faint">
        $
      </span>
      <Input inputMode="decimal" placeholder="No limit" className="pl-6 tabular-nums" {...props} />
    </div>
  );
}
