import clsx from 'clsx';
import type { ReactNode } from 'react';
import { IS_MAC } from './keyboard';

const SYMBOLS: Record<string, string> = { mod: IS_MAC ? '⌘' : 'Ctrl', shift: '⇧', enter: '↵', escape: 'Esc' };

/** `keys` is like `mod+k`. */
export function Kbd({ keys, className }: { keys: string; className?: string }): ReactNode {
  return (
    <span aria-hidden className={clsx('inline-flex shrink-0 items-center gap-0.5', className)}>
      {keys.split('+').map((key) => (
        <kbd
          key={key}
          className="min-w-4.5 rounded-sm border px-1 text-center font-normal font-sans text-2xs text-faint"
        >
          {SYMBOLS[key] ?? key.toUpperCase()}
        </kbd>
      ))}
    </span>
  );
}
