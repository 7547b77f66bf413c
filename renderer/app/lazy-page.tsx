import { type ComponentType, lazy, type ReactNode, useState } from 'react';

const AFTER_FIRST_PAINT_MS = 300;

/**
 * A page that start-up does not wait for. It loads soon after and then never suspends, because React keeps a fallback
 * on screen for 300 ms however quickly the code arrives.
 */
export function lazyPage<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let current: ComponentType<Props> = lazy(async () => ({ default: await load() }));
  const keep = (page: ComponentType<Props>): void => {
    current = page;
  };
  // A failure is shown when the page is visited.
  setTimeout(() => load().then(keep, () => {}), AFTER_FIRST_PAINT_MS);

  return function LazyPage(props): ReactNode {
    // A page that is on screen keeps its type, and so its state.
    const [Page] = useState(() => current);
    return <Page {...props} />;
  };
}
