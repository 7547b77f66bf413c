import { type ReactNode, useState } from 'react';
import { Markdown } from './Markdown';

const GLIMPSE_CHARACTERS = 300;

type ReasoningProps = {
  text: string;
  /** For other text that a model wrote for itself. */
  label?: string;
  /** More is coming, so the glimpse is of the latest line and not the first. */
  thinking?: boolean;
  className?: string;
};

/** What a model thought before it answered, folded to one line. */
export function Reasoning({ text, label = 'Reasoning', thinking = false, className }: ReasoningProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className={className} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="disclosure h-6 text-muted text-xs hover:text-fg">
        <span className="shrink-0 font-medium">{label}</span>
        {!open && (
          <span aria-hidden className="min-w-0 truncate text-faint">
            {glimpse(text, thinking)}
          </span>
        )}
      </summary>
      {open && (
        // Reversed while it grows, which keeps its end in view until someone scrolls away.
        <section
          aria-label={label}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach.
          tabIndex={0}
          className={`mt-1 mb-3 ml-1 flex max-h-80 overflow-y-auto border-l pl-3 ${thinking ? 'flex-col-reverse' : 'flex-col'}`}
        >
          <Markdown text={text} className="text-muted" />
        </section>
      )}
    </details>
  );
}

function glimpse(text: string, latest: boolean): string {
  const part = latest ? text.slice(-GLIMPSE_CHARACTERS) : text.slice(0, GLIMPSE_CHARACTERS);
  const lines = part.split(latest ? /\n|(?<=[.!?] |。)/ : '\n').filter((line) => line.trim());
  return (lines.at(latest ? -1 : 0) ?? '').replace(/\*\*|`|^#+ /g, '');
}
