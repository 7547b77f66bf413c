import clsx from 'clsx';
import { FileDigit, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FileChange } from '#shared/contract/authoring';
import { revealed } from '#shared/text';
import { Patch } from './diff/Patch';
import { extensionOf } from './files/kinds';

/** People decide on these diffs, so only one that would stall the window is held back in part. */
const MOST_ROWS = 2000;

type DiffProps = { patch: string; language?: string; className?: string };

/** A unified diff in a frame. */
export function Diff({ className, ...patch }: DiffProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div tabIndex={0} className={clsx('overflow-y-auto rounded-md border bg-raised text-fg', className)}>
      <Patch {...patch} atFirst={MOST_ROWS} />
    </div>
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
        open && <Diff patch={withoutFileNames(patch)} language={extensionOf(path)} />
      )}
    </details>
  );
}
