import { type RefCallback, useCallback } from 'react';

/** A ref for a scrolling element, which comes back to where it was after leaving the page, and after a reload. */
export function useScrollMemory(key: string): RefCallback<HTMLElement> {
  return useCallback(
    (element: HTMLElement) => {
      const item = `repertoire.scroll.${key}`;
      const wanted = Number(sessionStorage.getItem(item));
      let isReturning = true;
      // The content may come in pages, so the place is sought until it is reached or the person takes over.
      function seek(): void {
        if (isReturning) element.scrollTop = wanted;
        if (Math.abs(element.scrollTop - wanted) < 1) isReturning = false;
      }
      const growth = new MutationObserver(seek);
      growth.observe(element, { childList: true, subtree: true });
      seek();

      const listening = new AbortController();
      const listen = (type: string, listener: () => void): void =>
        element.addEventListener(type, listener, { passive: true, signal: listening.signal });
      for (const type of ['wheel', 'pointerdown', 'keydown']) listen(type, () => (isReturning = false));
      listen('scroll', () => isReturning || sessionStorage.setItem(item, String(element.scrollTop)));
      return () => {
        growth.disconnect();
        listening.abort();
      };
    },
    [key],
  );
}
