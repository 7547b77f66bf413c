import clsx from 'clsx';
import { ChevronRight, FileText } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Diagnostic } from '#shared/formats/format';
import { positionAfter } from '../../ui/keyboard';
import type { Edits } from './edits';

type FileTreeProps = {
  files: string[];
  current: string;
  edits: Edits;
  diagnostics: Diagnostic[];
  onOpen(file: string): void;
};

const ROW = 'flex h-6.5 w-full select-none items-center gap-1.5 rounded-md px-1.5 text-left';

export function FileTree(props: FileTreeProps): ReactNode {
  return (
    <nav aria-label="Files" className="min-h-0 flex-1 overflow-y-auto px-1.5 pb-2" onKeyDown={moveFocus}>
      <Folder {...props} prefix="" />
    </nav>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('summary, button')].filter((row) =>
    row.checkVisibility(),
  );
  const next = positionAfter(event.key, rows.indexOf(event.target as HTMLElement), rows.length);
  if (next === undefined) return;
  event.preventDefault();
  rows[next]?.focus();
}

/** `files` are those under `prefix`. */
function Folder({ prefix, files, ...tree }: FileTreeProps & { prefix: string }): ReactNode {
  const isInner = (file: string): boolean => file.includes('/', prefix.length);
  const folders = new Set(files.filter(isInner).map((file) => file.slice(0, file.indexOf('/', prefix.length) + 1)));
  return (
    <ul className={clsx('space-y-px', prefix && 'ml-3 border-l pl-1')}>
      {[...folders].map((folder) => (
        <li key={folder}>
          <details open>
            <summary className={clsx(ROW, 'text-muted hover:bg-hover')}>
              <ChevronRight className="size-3.5 text-faint [[open]>summary>&]:rotate-90" />
              <span className="truncate">{folder.slice(prefix.length, -1)}</span>
            </summary>
            <Folder {...tree} prefix={folder} files={files.filter((file) => file.startsWith(folder))} />
          </details>
        </li>
      ))}
      {files
        .filter((file) => !isInner(file))
        .map((file) => (
          <FileRow key={file} {...tree} file={file} name={file.slice(prefix.length)} />
        ))}
    </ul>
  );
}

type FileRowProps = Omit<FileTreeProps, 'files'> & { file: string; name: string };

function FileRow({ file, name, current, edits, diagnostics, onOpen }: FileRowProps): ReactNode {
  const problems = diagnostics.filter((diagnostic) => diagnostic.file === file);
  const hasError = problems.some(({ severity }) => severity === 'error');
  return (
    <li>
      <button
        type="button"
        title={file}
        aria-current={file === current}
        className={clsx(ROW, file === current ? 'bg-active' : 'text-muted hover:bg-hover')}
        onClick={() => onOpen(file)}
      >
        <FileText className="size-3.5 text-faint" />
        <span className="flex-1 truncate">{name}</span>
        {problems.length > 0 && (
          <span className={clsx('font-medium text-2xs tabular-nums', hasError ? 'text-danger' : 'text-warning')}>
            {problems.length}
            <span className="sr-only"> to fix</span>
          </span>
        )}
        {edits.has(file) && (
          <span role="img" aria-label="Unsaved" className="size-1.5 shrink-0 rounded-full bg-accent-fg" />
        )}
      </button>
    </li>
  );
}
