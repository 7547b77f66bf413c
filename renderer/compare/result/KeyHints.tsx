import type { ReactNode } from 'react';
import { VERDICTS } from '#shared/contract/outcomes';
import { VERDICT_INFO } from '../../outcomes/verdicts';
import { Kbd } from '../../ui/Kbd';

const HINTS: [keys: string, meaning: string][] = [
  ...VERDICTS.map((verdict, index): [string, string] => [String(index + 1), VERDICT_INFO[verdict].label]),
  ['0', 'Take back'],
  ['j+k', 'Case'],
  ['←+→', 'Variant'],
  ['d', 'Diff'],
  ['o', 'Open the trial'],
];

/** Those that do not fit wrap out of sight. */
export function KeyHints(): ReactNode {
  return (
    <ul
      aria-label="Keys"
      className="flex h-9 shrink-0 flex-wrap gap-x-4 overflow-hidden border-t bg-sunken px-4 text-faint text-xs"
    >
      {HINTS.map(([keys, meaning]) => (
        <li key={keys} className="flex h-9 items-center gap-1.5 nth-6:ml-auto">
          <Kbd keys={keys} />
          <span className="sr-only">{keys.replace('+', ' or ')}:</span> {meaning}
        </li>
      ))}
    </ul>
  );
}
