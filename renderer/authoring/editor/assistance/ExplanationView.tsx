import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { CallHelp } from '#shared/contract/language';
import { highlight } from '../../../ui/highlight';
import { Markdown } from '../../../ui/Markdown';

function ExplanationView({ signature, docs, parameter }: CallHelp): ReactNode {
  return (
    <div role="tooltip" className="max-h-72 max-w-lg divide-y overflow-y-auto text-xs *:px-2.5 *:py-1.5">
      <pre className="whitespace-pre-wrap font-mono leading-4.5 wrap-anywhere">
        {parameter ? (
          <span className="text-muted">
            {signature.slice(0, parameter.from)}
            <strong className="font-semibold text-accent-fg">{signature.slice(parameter.from, parameter.to)}</strong>
            {signature.slice(parameter.to)}
          </span>
        ) : (
          highlight(signature, 'ts')
        )}
      </pre>
      {docs && <Markdown text={docs} className="font-sans text-muted text-xs [&_pre_code]:whitespace-pre-wrap" />}
    </div>
  );
}

/** It is drawn at once, because CodeMirror measures it to find it a place. */
export function explanationView(explanation: CallHelp): { dom: HTMLElement; destroy(): void } {
  const dom = document.createElement('div');
  const root = createRoot(dom);
  flushSync(() => root.render(<ExplanationView {...explanation} />));
  // The editor may end while React is drawing, when no root can be unmounted.
  return { dom, destroy: () => queueMicrotask(() => root.unmount()) };
}
