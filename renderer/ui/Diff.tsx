import clsx from 'clsx';
import { FileDigit, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FileChange } from '#shared/contract/authoring';
import { revealed } from '#shared/text';
import { CodeFrame } from './Code';

const LINE_STYLES: Record<string, string> = {
  '+': 'bg-success/10 text-success',
  '-': 'bg-danger/10 text-danger',
  '@': 'bg-hover text-faint',
};

type DiffProps = { patch: string; wrap?: boolean; className?: string };

/** A unified diff. `wrap` suits prose, whose lines are long. */
export function Diff({ patch, wrap, className }: DiffProps): ReactNode {
  const lines = revealed(patch).replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return (
    <CodeFrame className={clsx('py-1.5', className)}>
      <code className={clsx('grid', wrap ? 'whitespace-pre-wrap wrap-anywhere' : 'w-max min-w-full')}>
        {lines.map((line, index) => (
          <span key={index} className={clsx('px-3', index < firstHunk ? 'text-faint' : LINE_STYLES[line.charAt(0)])}>
            {`${line}\n`}
          </span>
        ))}
      </code>
    </CodeFrame>
  );
}

/** A patch from its first hunk on, for where something else says what it is about. */
export const withoutFileNames = (patch: string): string => patch.replace(/^(?:(?!@@).*\n)+(?=@@)/, '');

/** Only the first files start unfolded, and no long diff, which keeps a large change quick to open. */
const UNFOLDED = { files: 10, characters: 100_000 };

export function FileChanges({ changes }: { changes: FileChange[] }): ReactNode {
  return (
    <div className="space-y-2">
      {changes.map((change, index) => (
        <FoldedChange
          key={change.path}
          {...change}
          startsOpen={index < UNFOLDED.files && change.patch.length < UNFOLDED.characters}
        />
      ))}
    </div>
  );
}

function FoldedChange(props: FileChange & { startsOpen: boolean }): ReactNode {
  const { path, change, patch, omitted, startsOpen } = props;
  const Icon = omitted === 'binary' ? FileDigit : FileText;
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="disclosure py-1 font-mono text-xs wrap-anywhere">
        {revealed(path)} <span className="shrink-0 font-sans text-faint">{change}</span>
      </summary>
      {omitted ? (
        <p className="flex items-center gap-2 rounded-lg border bg-sunken px-3 py-2 text-muted text-xs wrap-anywhere">
          <Icon className="size-3.5 text-faint" />
          {revealed(patch)}
        </p>
      ) : (
        open && <Diff patch={withoutFileNames(patch)} />
      )}
    </details>
  );
}
