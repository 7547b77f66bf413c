import { ArrowUpRight, Folder, Unplug, ZapOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { AUTHOR_AGENT } from '#shared/contract/author';
import type { Interruption, RunPlace } from '#shared/contract/runs';
import type { Trigger } from '#shared/contract/triggers';
import type { WaitGroup } from '#shared/wait-groups';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { ProgramIcon } from '../programs/ProgramIcon';
import { showTrigger, TriggerLink } from '../triggers/TriggerLink';
import { Button } from '../ui/Button';
import { RelativeTime } from '../ui/Time';
import { navigate } from '../window/navigation';
import { ContinueButtons } from './continuing/ContinueOffer';
import { hasDiverged } from './continuing/continuations';
import { InterruptionCause } from './RunControls';
import { Choice, Choices } from './waits/Choices';
import { Frame } from './waits/Frame';
import { WaitCard } from './waits/WaitCard';

type ItemProps = Omit<RunPlace, 'runId'> & {
  time?: number;
  open: { label: string; onClick(): void };
  children: ReactNode;
};

/** A card under a heading that says what it is about: the program, its folder and its trigger. */
function Item({ program, workdir, trigger, time, open, children }: ItemProps): ReactNode {
  return (
    <li>
      <div className="flex items-center gap-2">
        <ProgramIcon name={program} size="sm" />
        <h2 className="truncate font-medium">{program}</h2>
        {time !== undefined && <RelativeTime time={time} className="whitespace-nowrap text-faint text-xs" />}
        <Button size="sm" variant="ghost" icon={ArrowUpRight} className="ml-auto" onClick={open.onClick}>
          {open.label}
        </Button>
      </div>
      <p className="mt-0.5 mb-2 flex flex-wrap gap-x-4 gap-y-0.5 pl-0.5 text-muted text-xs">
        {trigger && <TriggerLink trigger={trigger} />}
        <span className="flex min-w-0 gap-1.5 wrap-anywhere">
          <Folder role="img" aria-label="Working folder" className="mt-px size-3.5 text-faint" />
          {workdir}
        </span>
      </p>
      {children}
    </li>
  );
}

const openRun = (id: string): ItemProps['open'] => ({
  label: 'Open the run',
  onClick: () => navigate({ page: 'run', id }),
});

export function WaitItem({ waits }: { waits: WaitGroup }): ReactNode {
  const { runId, program, workdir, trigger, since } = waits[0];
  return (
    <Item {...{ program, workdir, trigger }} time={since} open={openRun(runId)}>
      <WaitCard waits={waits} />
    </Item>
  );
}

export function InterruptedItem({ run }: { run: Interruption }): ReactNode {
  const { runId: id, program, workdir, trigger, createdAt, error } = run;
  const resume = useAction(api.runs.resume.mutationOptions());
  const cancel = useAction(api.runs.cancel.mutationOptions());
  const isPending = resume.isPending || cancel.isPending;
  return (
    <Item {...{ program, workdir, trigger }} time={createdAt} open={openRun(id)}>
      <Frame icon={Unplug} title="This run was interrupted">
        <div className="text-muted wrap-anywhere">
          <InterruptionCause error={error} />
        </div>
        <Choices>
          {hasDiverged(run) && program !== AUTHOR_AGENT && <ContinueButtons runId={id} />}
          <Choice
            variant={hasDiverged(run) ? 'secondary' : 'primary'}
            disabled={isPending}
            onClick={() => resume.mutate({ id })}
          >
            Resume
          </Choice>
          <Choice variant="ghost" disabled={isPending} onClick={() => cancel.mutate({ id })}>
            Cancel the run
          </Choice>
        </Choices>
      </Frame>
    </Item>
  );
}

export function BlockedItem({ trigger }: { trigger: Trigger }): ReactNode {
  const { kind, id, program, workdir, blockedReason, last } = trigger;
  const enable = useAction(api.triggers.enable.mutationOptions());
  const disable = useAction(api.triggers.disable.mutationOptions());
  const isPending = enable.isPending || disable.isPending;
  return (
    <Item
      {...{ program: program.name, workdir, trigger }}
      time={last?.outcome === 'blocked' ? last.at : undefined}
      open={{ label: 'Open the trigger', onClick: () => showTrigger(trigger) }}
    >
      <Frame icon={ZapOff} title={`This ${kind} has switched itself off`}>
        <p className="text-muted wrap-anywhere">{blockedReason}</p>
        <Choices>
          <Choice variant="primary" disabled={isPending} onClick={() => enable.mutate({ kind, id })}>
            Switch it on
          </Choice>
          <Choice variant="ghost" disabled={isPending} onClick={() => disable.mutate({ kind, id })}>
            Leave it off
          </Choice>
        </Choices>
      </Frame>
    </Item>
  );
}
