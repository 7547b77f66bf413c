import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useSettled } from './presses';
import { Tooltip } from './Tooltip';

const BASE =
  'inline-flex shrink-0 select-none items-center justify-center whitespace-nowrap rounded-md font-medium outline-offset-1 disabled:pointer-events-none disabled:opacity-50';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-control hover:brightness-95',
  secondary: 'border border-line-strong bg-raised shadow-control hover:bg-sunken',
  ghost: 'text-muted hover:bg-active hover:text-fg aria-expanded:bg-active',
  danger: 'border border-danger/30 text-danger hover:bg-danger/10',
};

type ButtonProps = ComponentProps<'button'> & {
  variant?: keyof typeof VARIANTS;
  size?: 'sm' | 'md';
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the keyboard focus. */
  busy?: boolean;
  /** It gives trust or consent, so it ignores a press that was aimed at whatever stood in its place. */
  grants?: boolean;
};

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size = 'md', icon, busy, grants, className, children, onClick, ...rest } = props;
  const Icon = busy ? LoaderCircle : icon;
  const isInert = !useSettled(grants) || busy;
  const box = size === 'sm' ? 'h-6 gap-1 text-xs' : 'h-7 gap-1.5';
  const width = children === undefined ? 'aspect-square' : size === 'sm' ? 'px-2' : 'px-2.5';
  return (
    <button
      type="button"
      aria-disabled={isInert || undefined}
      onClick={isInert ? (event) => event.preventDefault() : onClick}
      className={clsx(BASE, VARIANTS[variant], box, width, className)}
      {...rest}
    >
      {Icon && <Icon className={clsx('size-3.5', busy && 'animate-spin')} />}
      {children}
    </button>
  );
}

type IconButtonProps = Omit<ButtonProps, 'children'> & { icon: LucideIcon; label: string; shortcut?: string };

export function IconButton({ label, shortcut, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} {...rest} />
    </Tooltip>
  );
}
