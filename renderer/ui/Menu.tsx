import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

const ITEM =
  'flex h-7 select-none items-center gap-2 rounded-sm px-2 outline-none data-highlighted:bg-active data-disabled:opacity-50';

type MenuProps = {
  trigger: ReactElement;
  align?: 'start' | 'end';
  /** Prevent its default to put the focus somewhere other than on the trigger. */
  onCloseAutoFocus?(event: Event): void;
  children: ReactNode;
};

export function Menu({ trigger, align = 'end', onCloseAutoFocus, children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          onCloseAutoFocus={onCloseAutoFocus}
          sideOffset={4}
          collisionPadding={8}
          className="overlay max-h-[min(24rem,var(--radix-popper-available-height))] min-w-44 max-w-80 overflow-y-auto p-1"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type MenuItemProps = { icon?: LucideIcon; danger?: boolean; disabled?: boolean; onSelect(): void; children: ReactNode };

export function MenuItem({ icon: Icon, danger, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <Radix.Item className={clsx(ITEM, danger && 'text-danger')} {...rest}>
      {Icon && <Icon className={clsx('size-3.5', !danger && 'text-muted')} />}
      {children}
    </Radix.Item>
  );
}

type MenuCheckItemProps = { checked: boolean; onSelect(): void; children: ReactNode };

export function MenuCheckItem({ children, ...rest }: MenuCheckItemProps): ReactNode {
  return (
    <Radix.CheckboxItem className={ITEM} {...rest}>
      <span className="flex-1 truncate">{children}</span>
      {rest.checked && <Check className="size-3.5" />}
    </Radix.CheckboxItem>
  );
}
