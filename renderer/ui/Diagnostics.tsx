import { CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Diagnostic } from '#shared/formats/format';

type DiagnosticsProps = { diagnostics: Diagnostic[]; onOpen(diagnostic: Diagnostic): void };

export function Diagnostics({ diagnostics, onOpen }: DiagnosticsProps): ReactNode {
  return (
    <ul aria-label="Problems" className="divide-y">
      {diagnostics.map((diagnostic) => {
        const { severity, file, line, column, code, message } = diagnostic;
        return (
          <li key={`${file}:${line}:${column}:${message}`}>
            <button
              type="button"
              className="flex w-full gap-2.5 px-3 py-2 text-left hover:bg-hover"
              onClick={() => onOpen(diagnostic)}
            >
              {severity === 'error' ? (
                <CircleX role="img" aria-label="Error" className="mt-0.75 size-3.5 text-danger" />
              ) : (
                <TriangleAlert role="img" aria-label="Warning" className="mt-0.75 size-3.5 text-warning" />
              )}
              <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
                {message}
                <span className="block font-mono text-2xs text-faint">
                  {file}:{line}:{column} · {code}
                </span>
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
