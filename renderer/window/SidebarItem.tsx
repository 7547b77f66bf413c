import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Tooltip } from '../ui/Tooltip';

const tone = (current?: boolean): string =>
  current ? 'bg-active font-medium text-fg' : 'text-muted hover:bg-hover hover:text-fg';

type SidebarItemProps = ComponentProps<'button'> & { icon?: ReactNode; label: string; current?: boolean };

export function SidebarItem({ icon, label, current, className, children, ...rest }: SidebarItemProps): ReactNode {
  return (
    <button
      type="button"
      aria-current={current ? 'page' : undefined}
      className={clsx(
        'group flex h-7 w-full shrink-0 select-none items-center gap-2 rounded-md px-2 text-left',
        tone(current),
        className,
      )}
      {...rest}
    >
      {icon && <span className="grid w-4.5 place-items-center">{icon}</span>}
      <span dir="auto" className="flex-1 truncate">
        {label}
      </span>
      {children}
    </button>
  );
}

type RailItemProps = ComponentProps<'button'> & { icon: LucideIcon; label: string; current?: boolean };

/** An item of the folded sidebar. Its children are a badge on the icon. */
export function RailItem({ icon: Icon, label, current, children, ...rest }: RailItemProps): ReactNode {
  return (
    <Tooltip content={label} side="right">
      <button
        type="button"
        aria-current={current ? 'page' : undefined}
        className={clsx('relative grid size-8 shrink-0 place-items-center rounded-md', tone(current))}
        {...rest}
      >
        <Icon />
        <span className="sr-only">{label}</span>
        <span className="absolute -top-1 -right-1.5 scale-90">{children}</span>
      </button>
    </Tooltip>
  );
}

type SidebarGroupProps = { title: string; action?: ReactNode; children: ReactNode };

export function SidebarGroup({ title, action, children }: SidebarGroupProps): ReactNode {
  return (
    <section aria-label={title} className="mt-3.5 space-y-px">
      <div className="flex h-6 items-center justify-between pl-2">
        <h2 className="font-medium text-faint text-xs">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
