import { useEffect, useEffectEvent } from 'react';
import { isComposing } from '../../ui/keyboard';

/** Where keys mean something else. */
const TYPING = 'input, textarea, select, [contenteditable], [role=dialog], [role=menu]';
/** Where the arrows scroll, or move in a table of an output. */
const SCROLLING = 'pre, figure';

/** Single keys that work wherever the focus is on the page. A letter is named in lower case. */
export function usePageKeys(actions: Record<string, () => void>): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    const { target, key, code, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    if (ctrlKey || metaKey || altKey || defaultPrevented || isComposing(event) || !(target instanceof Element)) return;
    if (target.closest(TYPING) || (key.length > 1 && target.closest(SCROLLING))) return;
    // Some layouts have their digits under Shift.
    const name = /^Digit(\d)$/.exec(code)?.[1] ?? (key.length === 1 ? key.toLowerCase() : key);
    if (!Object.hasOwn(actions, name)) return;
    event.preventDefault();
    actions[name]?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handle(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
