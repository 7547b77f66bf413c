import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { Input } from './Input';

/** It holds text, since a number field drops what it does not expect: it takes 0,05 for 5, and "abc" for nothing. */
export function DollarsInput({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <div className={clsx('relative', className)}>
      <span aria-hidden className="pointer-events-none absolute top-1.5 left-2.5 text-faint">
        $
      </span>
      <Input inputMode="decimal" className="pl-6 tabular-nums" {...rest} />
    </div>
  );
}
