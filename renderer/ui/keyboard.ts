import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

export const IS_MAC = navigator.userAgent.includes('Mac');

/** Safari ends a composition before the Enter that confirms it, and marks that key with this code. */
const IME_KEY_CODE = 229;

/** Whether an input method has this key, in which case the page must not act on it. */
export function isComposing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  const native = 'nativeEvent' in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === IME_KEY_CODE;
}

/** Cmd on a Mac, Ctrl elsewhere. */
export const hasModifier = (event: KeyboardEvent | ReactKeyboardEvent): boolean =>
  IS_MAC ? event.metaKey : event.ctrlKey;

/** The position that an arrow key moves to in a list, or undefined for any other key. */
export function positionAfter(key: string, position: number, count: number): number | undefined {
  if (key === 'ArrowDown') return Math.min(position + 1, count - 1);
  if (key === 'ArrowUp') return Math.max(position - 1, 0);
  return undefined;
}
