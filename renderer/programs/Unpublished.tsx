import { useQuery } from '@tanstack/react-query';
import { Archive } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { UnpublishedProgram } from '#shared/contract/catalog';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { GateJobView } from '../authoring/gate/GateJobView';
import { isUnderWay, startGateJob, useGateJob } from '../authoring/gate/jobs';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { shortHash } from '../ui/format';

/** The way back for programs that were unpublished. While there are none, it renders nothing. */
export function Unpublished(): ReactNode {
  const { data: programs = [] } = useQuery(api.catalog.unpublished.queryOptions());
  const [open, setOpen] = useState(false);
  return (
    <>
      {programs.length > 0 && (
        <Button variant="ghost" icon={Archive} onClick={() => setOpen(true)}>
          Unpublished
        </Button>
      )}
      {open && <UnpublishedDialog programs={programs} onClose={() => setOpen(false)} />}
    </>
  );
}

function UnpublishedDialog({ programs, onClose }: { programs: UnpublishedProgram[]; onClose(): void }): ReactNode {
  // A row stays once it is published, so that the next one's button does not move under the pointer.
  const [rows] = useState(programs);
  return (
    <Dialog
      wide
      title="Unpublished programs"
      description="Publishing one again tests its last revision, and continues its history."
      onClose={onClose}
    >
      <ul className="divide-y rounded-lg border">
        {rows.map((row) => (
          <Row key={row.name} program={row} isBack={!programs.some(({ name }) => name === row.name)} />
        ))}
      </ul>
    </Dialog>
  );
}

function Row({
  program: { name, summary, revision, clash },
  isBack,
}: {
  program: UnpublishedProgram;
  isBack: boolean;
}): ReactNode {
  const job = useGateJob(name);
  const publish = useAction({ mutationFn: () => startGateJob({ action: 'restore', name, commit: revision }) });
  return (
    <li className="space-y-2 px-3 py-2.5">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1">
          <p className="flex items-baseline gap-2">
            <span className="truncate font-medium">{name}</span>
            <span className="font-mono text-faint text-xs">{shortHash(revision)}</span>
          </p>
          <p className="truncate text-faint text-xs">{summary}</p>
          {!isBack && clash && <p className="mt-1 text-warning text-xs wrap-anywhere">{clash.message}</p>}
        </div>
        {isBack ? (
          <Badge tone="success">Published</Badge>
        ) : (
          <Button grants size="sm" busy={publish.isPending || isUnderWay(job)} onClick={() => publish.mutate()}>
            Publish again
          </Button>
        )}
      </div>
      {job && job.ending?.kind !== 'done' && <GateJobView subject={name} job={job} className="max-h-56" />}
    </li>
  );
}
