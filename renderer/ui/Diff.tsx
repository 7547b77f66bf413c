import clsx from 'clsx';
import type { ReactNode } from 'react';
import { CodeFrame } from './Code';

const LINE_STYLES: Record<string, string> = {
  '+': 'bg-success/10 text-success',
  '-': 'bg-danger/10 text-danger',
  '@': 'bg-hover text-faint',
};

/** A unified diff. */
export function Diff({ patch, className }: { patch: string; className?: string }): ReactNode {
  const lines = patch.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return (
    <CodeFrame className={clsx('py-1.5', className)}>
      <code className="grid w-max min-w-full">
        {lines.map((line, index) => (
          <span key={index} className={clsx('px-3', index < firstHunk ? 'text-faint' : LINE_STYLES[line.charAt(0)])}>
            {`${line}\n`}
          </span>
        ))}
      </code>
    </CodeFrame>
  );
}
