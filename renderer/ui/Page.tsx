import type { ReactNode } from 'react';

type PageHeaderProps = {
  title: ReactNode;
  /** The place above this one, shown before the title. */
  parent?: { label: string; onClick?(): void };
  /** Shown right after the title: a count or a badge. */
  detail?: ReactNode;
  /** Actions, at the far end. */
  children?: ReactNode;
};

/** A page is a flex column: this, then a body with `min-h-0 flex-1 overflow-y-auto`. */
export function PageHeader({ title, parent, detail, children }: PageHeaderProps): ReactNode {
  return (
    <header className="flex h-11 shrink-0 items-center gap-2 border-b pr-2.5 pl-4">
      {typeof title === 'string' && <title>{`${title} · Repertoire`}</title>}
      {parent && (
        <span className="flex shrink-0 gap-2 text-faint">
          {parent.onClick ? (
            <button type="button" className="rounded-sm hover:text-fg" onClick={parent.onClick}>
              {parent.label}
            </button>
          ) : (
            parent.label
          )}
          <span aria-hidden>/</span>
        </span>
      )}
      <h1 dir="auto" className="truncate font-medium">
        {title}
      </h1>
      {detail}
      <div className="ml-auto flex shrink-0 items-center gap-1.5 pl-2">{children}</div>
    </header>
  );
}

type SectionProps = { title: string; action?: ReactNode; children: ReactNode };

export function Section({ title, action, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title}>
      <div className="mb-2 flex items-center justify-between">
        <h2 className="font-medium text-faint text-xs">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
