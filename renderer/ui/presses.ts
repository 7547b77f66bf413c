import { useEffect, useState } from 'react';
import { queryClient } from '../api/client';

/** Longer than the gap in a slow double click. */
const SETTLING_MS = 600;

const CONTROLS = 'button, a[href], summary, [role^=menuitem], [role=option], label:has([type=checkbox])';

/**
 * Makes a double click, or a key that is held down, one press. The first press often changes the screen, and the
 * second would land on whatever has come to stand there.
 */
export function foldRepeatedPresses(): void {
  function fold(event: Event): void {
    if (!(event.target instanceof Element) || !event.target.closest(CONTROLS)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  window.addEventListener('click', (event) => event.detail > 1 && fold(event), { capture: true });
  window.addEventListener('keydown', (event) => event.repeat && [' ', 'Enter'].includes(event.key) && fold(event), {
    capture: true,
  });
}

/** With `waits`, false for a moment after the control appears, and after each action, which may have moved it. */
export function useSettled(waits = false): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    if (!waits) return;
    let timer: number | undefined;
    function wait(): void {
      setSettled(false);
      clearTimeout(timer);
      timer = window.setTimeout(setSettled, SETTLING_MS, true);
    }
    wait();
    const unsubscribe = queryClient.getMutationCache().subscribe((event) => {
      if (event.type === 'updated' && event.action.type === 'success') wait();
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [waits]);
  return settled || !waits;
}
