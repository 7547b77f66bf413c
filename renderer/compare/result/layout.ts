// The grid and the outputs below it scroll apart, and share their columns.
import type { CSSProperties, UIEvent } from 'react';

/** In rem. Below these widths the variants scroll sideways. */
const NARROWEST = { cases: 12, variant: 16.5 };

/** For the element around both. */
export const widthsFor = (variants: number): CSSProperties =>
  ({
    '--columns': `minmax(0, ${NARROWEST.cases}fr) repeat(${variants}, minmax(0, ${NARROWEST.variant}fr))`,
    minWidth: `${NARROWEST.cases + variants * NARROWEST.variant}rem`,
  }) as CSSProperties;

export const COLUMNS = 'grid grid-cols-(--columns)';

/** The same room for a scroll bar, whether or not there is one. */
export const GUTTER = '[scrollbar-gutter:stable]';

/** Keeps the cases' column in view. `position: sticky` cannot, since it follows only the nearest scrolling element. */
export const PINNED = 'relative z-20 min-w-0 translate-x-(--scrolled) bg-surface shadow-[-6px_0_var(--color-surface)]';

export function movePinned({ currentTarget: scroller }: UIEvent<HTMLElement>): void {
  scroller.style.setProperty('--scrolled', `${scroller.scrollLeft}px`);
}
