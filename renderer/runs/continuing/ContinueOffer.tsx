import { StepForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import { Button } from '../../ui/Button';
import { ContinueDialog } from './ContinueDialog';
import { invitesContinuing } from './continuations';
import { FixButton } from './FixButton';

type Props = { run: Run; onStarted?(run: Run): void };

export function ContinueOffer({ run, onStarted }: Props): ReactNode {
  if (!invitesContinuing(run)) return null;
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap gap-2">
        <ContinueButtons
          runId={run.id}
          isMain={!run.continuedBy && !run.stoppedAtLimit?.resumable}
          onStarted={onStarted}
        />
      </div>
      <p className="text-faint text-xs">
        Continuing starts a new run that reuses what this one finished, so nothing is paid for or done twice.
      </p>
    </div>
  );
}

type ButtonsProps = Pick<Props, 'onStarted'> & { runId: string; isMain?: boolean };

export function ContinueButtons({ runId, isMain = true, onStarted }: ButtonsProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant={isMain ? 'primary' : 'secondary'} icon={StepForward} onClick={() => setOpen(true)}>
        Continue with the current code
      </Button>
      <FixButton runId={runId} />
      {isOpen && <ContinueDialog runId={runId} onStarted={onStarted} onClose={() => setOpen(false)} />}
    </>
  );
}
