import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { CircleAlert, LoaderCircle, type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { failureOf, isGone } from '../api/failure';
import { Button } from './Button';

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx('animate-spin text-faint', className)} />;
}

export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div role="status" className="flex h-full flex-1 animate-late items-center justify-center gap-2 p-8 text-faint">
      <Spinner />
      {label}
    </div>
  );
}

type EmptyStateProps = { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex h-full flex-1 flex-col items-center justify-center p-8 text-center">
      <div className="card mb-3.5 grid size-10 shrink-0 place-items-center text-muted">
        <Icon className="size-4.5" />
      </div>
      <p className="font-medium text-base">{title}</p>
      {children && <p className="mt-1 max-w-sm text-balance text-muted wrap-anywhere">{children}</p>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  );
}

type ErrorStateProps = { error: unknown; title?: string; onRetry?(): void };

export function ErrorState({ error, title = 'This could not be loaded', onRetry }: ErrorStateProps): ReactNode {
  if (isGone(error)) {
    return (
      <EmptyState icon={SearchX} title="This is no longer here">
        It was deleted, or its address is wrong.
      </EmptyState>
    );
  }
  return (
    <div role="alert" className="h-full flex-1">
      <EmptyState icon={CircleAlert} title={title} action={onRetry && <Button onClick={onRetry}>Try again</Button>}>
        {failureOf(error).message}
      </EmptyState>
    </div>
  );
}

type LoadedProps<Data> = { query: UseQueryResult<Data, unknown>; children(data: Data): ReactNode };

/** A query's data once there is some, and until then its loading or error state. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.isError ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : <Loading />;
}
