import clsx from 'clsx';
import type { CSSProperties, ReactNode } from 'react';
import { monogramOf } from './monogram';

const SIZES = {
  sm: 'size-4.5 rounded-[5px] text-[8.5px]',
  md: 'size-7 rounded-[7px] text-2xs',
  lg: 'size-10 rounded-[10px] text-base',
};

type ProgramIconProps = { name: string; usable?: boolean; size?: keyof typeof SIZES };

/** A program's initials on a colour of its own, which it loses while it cannot be used. */
export function ProgramIcon({ name, usable = true, size = 'md' }: ProgramIconProps): ReactNode {
  const { initials, hue } = monogramOf(name);
  return (
    <span
      aria-hidden
      data-initials={initials}
      style={{ '--hue': hue } as CSSProperties}
      className={clsx(
        'grid shrink-0 place-items-center font-semibold leading-none before:content-[attr(data-initials)]',
        SIZES[size],
        usable ? 'tinted' : 'bg-active text-faint',
      )}
    />
  );
}
