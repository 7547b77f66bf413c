import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { Notice } from '../ui/Notice';
import { Loaded } from '../ui/States';
import { navigate } from '../window/navigation';

const MOST_LISTED = 8;

type RerunDialogProps = { runId: string; fromStep?: number; onClose(): void };

export function RerunDialog({ runId, fromStep, onClose }: RerunDialogProps): ReactNode {
  const repeats = useQuery(api.runs.repeats.queryOptions({ input: { id: runId, number: fromStep ?? 1 } }));
  const start = async (): Promise<void> =>
    navigate({ page: 'run', id: (await client.runs.rerun({ id: runId, fromStep, review: true })).id });
  return (
    <ConfirmDialog
      title={fromStep ? `Re-run from step ${fromStep}?` : 'Run again?'}
      description={`A new run starts with the same code and input, even if the program has changed since. ${fromStep ? 'Earlier steps keep their results.' : 'Every step is done and paid for again.'}`}
      action={fromStep ? 'Re-run' : 'Run again'}
      onConfirm={start}
      onClose={onClose}
    >
      <Loaded query={repeats}>
        {(steps) =>
          steps.length === 0 ? (
            <Notice>No step that changed something will be repeated.</Notice>
          ) : (
            <Notice tone="warning" title={`${formatCount(steps.length, 'effect')} will happen a second time`}>
              <ul className="mt-1">
                {steps.slice(0, MOST_LISTED).map(({ label, subject }, position) => (
                  <li key={position} className="truncate">
                    {subject ? `${label} · ${subject}` : label}
                  </li>
                ))}
                {steps.length > MOST_LISTED && <li>and {steps.length - MOST_LISTED} more</li>}
              </ul>
            </Notice>
          )
        }
      </Loaded>
    </ConfirmDialog>
  );
}
