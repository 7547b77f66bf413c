import clsx from 'clsx';
import { Check, ChevronsUpDown, Search } from 'lucide-react';
import { Switch as RadixSwitch } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input autoComplete="off" spellCheck={false} className={clsx('control h-8', className)} {...rest} />;
}

/** Grows with its text. */
export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  const box = 'control field-sizing-content block max-h-80 min-h-18 resize-none py-1.5';
  return <textarea className={clsx(box, className)} {...rest} />;
}

export function SearchInput({ label, className, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <div className={clsx('relative', className)}>
      <Search className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-faint" />
      <Input role="searchbox" aria-label={label} placeholder={label} className="pl-8" {...rest} />
    </div>
  );
}

/** The platform's own list, with `<option>` children. */
export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return (
    <div className={clsx('relative', className)}>
      <select className="control h-8 appearance-none truncate pr-7" {...rest} />
      <ChevronsUpDown className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-faint" />
    </div>
  );
}

export function Switch(props: ComponentProps<typeof RadixSwitch.Root>): ReactNode {
  return (
    <RadixSwitch.Root
      className="h-4.5 w-8 shrink-0 rounded-full bg-faint/50 p-0.5 outline-offset-2 disabled:opacity-50 aria-checked:bg-accent"
      {...props}
    >
      <RadixSwitch.Thumb className="block size-3.5 rounded-full bg-on-accent shadow-control transition-transform data-[state=checked]:translate-x-3.5" />
    </RadixSwitch.Root>
  );
}

export function Checkbox({ children, className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <label className={clsx('flex items-start gap-2', className)}>
      <span className="relative mt-0.75 flex shrink-0">
        <input
          type="checkbox"
          className="peer size-3.5 appearance-none rounded-sm border border-faint/70 bg-surface outline-offset-1 checked:border-accent checked:bg-accent disabled:opacity-40"
          {...rest}
        />
        <Check className="pointer-events-none invisible absolute inset-0.5 size-2.5 stroke-[3.5] text-on-accent peer-checked:visible" />
      </span>
      {children}
    </label>
  );
}
