import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { failureOf } from '../api/failure';
import { Code } from './Code';

const TONES = {
  neutral: { icon: Info, box: 'bg-sunken', ink: 'text-muted' },
  success: { icon: CircleCheck, box: 'border-success/25 bg-success/5', ink: 'text-success' },
  warning: { icon: TriangleAlert, box: 'border-warning/25 bg-warning/5', ink: 'text-warning' },
  danger: { icon: CircleAlert, box: 'border-danger/25 bg-danger/5', ink: 'text-danger' },
};

type NoticeProps = {
  tone?: keyof typeof TONES;
  title?: ReactNode;
  /** The remedy, as a small button. */
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
};

export function Notice({ tone = 'neutral', title, action, className, children }: NoticeProps): ReactNode {
  const { icon: Icon, box, ink } = TONES[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx('flex items-start gap-2.5 rounded-lg border px-3 py-2.5', box, className)}
    >
      <Icon className={clsx('mt-0.5', ink)} />
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-2.5">
        {/* The action goes below a body that it would squeeze. */}
        <div className={clsx('min-w-0 flex-1 wrap-anywhere', children && 'basis-60')}>
          {title && <p className="font-medium">{title}</p>}
          {children && <div className={clsx(title && 'text-muted')}>{children}</div>}
        </div>
        {action && <div className="-my-0.5 flex shrink-0 gap-2">{action}</div>}
      </div>
    </div>
  );
}

type ErrorNoticeProps = Pick<NoticeProps, 'title' | 'action' | 'className'> & { error: unknown };

/** A thrown error or a `FailureRecord`, with its trace. Renders nothing without one. */
export function ErrorNotice({ error, ...rest }: ErrorNoticeProps): ReactNode {
  if (!error) return null;
  const { message, trace } = failureOf(error);
  // A JavaScript stack begins with the message.
  const details = trace?.startsWith(`${message}\n`)
    ? trace.slice(message.length + 1).replace(/^ +at /gm, 'at ')
    : trace;
  const [, stack = details, printed] = /^(|.*?\n)Printed output:\n(.*)$/s.exec(details ?? '') ?? [];
  return (
    <Notice tone="danger" {...rest}>
      <p className="whitespace-pre-wrap">{message}</p>
      {stack && <Code text={stack.trimEnd()} className="mt-2 max-h-72" />}
      {printed && (
        <>
          <p className="mt-2.5 text-muted text-xs">Printed output</p>
          <Code text={printed} className="mt-1 max-h-72" />
        </>
      )}
    </Notice>
  );
}
