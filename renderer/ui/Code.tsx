import clsx from 'clsx';
import { type ComponentProps, lazy, memo, type ReactNode, Suspense } from 'react';

/** Longer text stays plain, because colouring it would stall the window. */
export const MOST_HIGHLIGHTED_CHARACTERS = 100_000;

const Highlighted = lazy(async () => {
  const { highlight } = await import('./highlight');
  return { default: memo(({ text, language }: { text: string; language: string }) => highlight(text, language)) };
});

/** The frame around code. It takes the focus so that the keyboard can scroll it. */
export function CodeFrame({ className, ...rest }: ComponentProps<'pre'>): ReactNode {
  const box = 'overflow-auto rounded-md border bg-sunken font-mono text-fg text-xs leading-5';
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
  return <pre tabIndex={0} className={clsx(box, className)} {...rest} />;
}

type CodeProps = {
  text: string;
  /** A language's name, or a file's name or extension. */
  language?: string;
  lineNumbers?: boolean;
  wrap?: boolean;
  className?: string;
};

export function Code({ text, language, lineNumbers, wrap, className }: CodeProps): ReactNode {
  const shown = text.replace(/\r?\n$/, '');
  const grammar = shown.length <= MOST_HIGHLIGHTED_CHARACTERS && language?.split('.').at(-1);
  return (
    <CodeFrame className={clsx('flex items-start gap-4 px-3 py-2', className)}>
      {lineNumbers && (
        <span aria-hidden className="select-none text-right text-faint">
          {Array.from(shown.split('\n'), (_, index) => index + 1).join('\n')}
        </span>
      )}
      <code className={clsx(wrap && 'whitespace-pre-wrap wrap-anywhere')}>
        <Suspense fallback={shown}>{grammar ? <Highlighted text={shown} language={grammar} /> : shown}</Suspense>
      </code>
    </CodeFrame>
  );
}
