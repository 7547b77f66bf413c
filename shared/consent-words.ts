import type { Wait } from './contract/runs';
import type { TriggerAddress } from './contract/triggers';

export const triggerName = ({ kind, id }: TriggerAddress): string => `the ${kind} ${id}`;

/** What became of an "always allow", where that is not the usual standing grant. */
export function afterAlways({ keeper, trigger }: Extract<Wait, { kind: 'consent' }>): string | undefined {
  if (keeper === 'program') return undefined;
  if (keeper && trigger) return `Added to ${triggerName(trigger)}. Its later runs will not ask for this.`;
  const cause = trigger
    ? `${triggerName(trigger)} has been changed or removed since`
    : 'the program was picked while running';
  return `Allowed for this run only, because ${cause}.`;
}
