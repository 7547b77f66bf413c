import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const TONES = {
  neutral: 'bg-active text-muted',
  accent: 'bg-accent/12 text-accent-fg',
  success: 'bg-success/10 text-success',
  warning: 'bg-warning/10 text-warning',
  danger: 'bg-danger/10 text-danger',
};

export type Tone = keyof typeof TONES;

type BadgeProps = ComponentProps<'span'> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = 'neutral', icon: Icon, className, children, ...rest }: BadgeProps): ReactNode {
  const box = 'inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-sm px-1.5 font-medium text-2xs';
  return (
    <span className={clsx(box, TONES[tone], className)} {...rest}>
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
