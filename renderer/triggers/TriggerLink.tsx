import type { ReactNode } from 'react';
import type { TriggerAddress } from '#shared/contract/triggers';
import { navigate } from '../window/navigation';
import { KIND_INFO, keyOf } from './kinds';

export const showTrigger = (trigger: TriggerAddress): void => navigate({ page: 'triggers', id: keyOf(trigger) });

export function TriggerLink({ trigger }: { trigger: TriggerAddress }): ReactNode {
  const { icon: Icon, label } = KIND_INFO[trigger.kind];
  return (
    <button
      type="button"
      className="inline-flex min-w-0 items-baseline gap-1.5 rounded-sm text-left wrap-anywhere hover:underline"
      onClick={() => showTrigger(trigger)}
    >
      <Icon className="size-3.5 self-center text-faint" />
      {label} {trigger.id}
    </button>
  );
}
