import type { ReactNode } from 'react';

/** One question of the form: what it is for, and beside that its controls. */
export function Part({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid gap-x-8 gap-y-2 py-4 @2xl:grid-cols-[12rem_minmax(0,1fr)]">
      <div className="@2xl:pt-1">
        <h2 className="font-medium">{title}</h2>
        {hint && <p className="text-faint text-xs">{hint}</p>}
      </div>
      <div className="min-w-0 space-y-2">{children}</div>
    </section>
  );
}

export function Parts({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="@container min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-4xl divide-y px-6 py-1">{children}</div>
    </div>
  );
}
