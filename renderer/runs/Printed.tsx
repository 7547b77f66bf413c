import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Code } from '../ui/Code';

/** What a process printed before it stopped. The reversed column opens it at its end, where the cause usually is. */
export function Printed({ text, className }: { text?: string; className?: string }): ReactNode {
  return text && <Code text={text} wrap className={clsx('max-h-48 flex-col-reverse', className)} />;
}
