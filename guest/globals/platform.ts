import { crash, surroundings } from '../core';
import { checkFunction } from './conventions';

function queueMicrotask(task: () => void): void {
  checkFunction(task, 'queueMicrotask');
  Promise.resolve()
    .then(() => void task())
    .catch(crash);
}

/** What packages look at to learn where they run. */
export function platformSince(timeOrigin: number): object {
  const { locale } = surroundings();
  return {
    self: globalThis,
    navigator: { userAgent: 'Repertoire', language: locale, languages: [locale] },
    performance: { timeOrigin, now: () => Date.now() - timeOrigin },
    queueMicrotask,
  };
}
