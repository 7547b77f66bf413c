import type { ReactNode } from 'react';
import { LIMITS } from '#shared/limits';
import { client } from '../../api/client';
import { DollarsDialog } from '../../ui/DollarsDialog';
import { dollarsIn } from '../../ui/dollars';

type CapDialogProps = { program: string; capUsd?: number; onClose(): void };

export function CapDialog({ program, capUsd, onClose }: CapDialogProps): ReactNode {
  const save = (typed: string): Promise<unknown> =>
    client.models.setCap({ program, capUsd: dollarsIn(typed, 'the cap', { least: LIMITS.lowestCapUsd }) ?? null });
  return (
    <DollarsDialog
      title={`Spending cap of ${program}`}
      description="A new run that reaches it waits for you. Only models with a known price count."
      action="Save"
      onSubmit={save}
      onClose={onClose}
      label="US dollars a run"
      hint="With the programs that it calls. Leave it empty for no cap."
      placeholder="No cap"
      initial={String(capUsd ?? '')}
    />
  );
}
