import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronRight, Columns3, Undo2, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { History, Proposal, Revision } from '#shared/contract/authoring';
import { gainOf } from '#shared/contract/catalog';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { setUpComparison } from '../compare/places';
import { AccessList } from '../programs/Access';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { ConfirmDialog } from '../ui/Dialog';
import { shortHash } from '../ui/format';
import { Section } from '../ui/Page';
import { Loaded } from '../ui/States';
import { RelativeTime } from '../ui/Time';
import { DescribeDialog } from './describe/DescribeDialog';
import { useCanRevise } from './describe/formats';
import { GateJobView } from './gate/GateJobView';
import { isUnderWay, startGateJob, useGateJob } from './gate/jobs';
import { usePublished } from './published';
import { RevisionChanges } from './RevisionChanges';

type Restoring = { revision: Revision; expectedRevision?: string };

export function RevisionHistory({ name }: { name: string }): ReactNode {
  const query = useQuery(api.authoring.history.queryOptions({ input: { name } }));
  const job = useGateJob(name);
  const [restoring, setRestoring] = useState<Restoring & { proposal: Proposal }>();
  const propose = useAction({
    mutationFn: ({ revision: { commit } }: Restoring) => client.authoring.proposeRestore({ name, commit }),
    onSuccess: (proposal, asked) => setRestoring({ ...asked, proposal }),
  });

  const restore = ({ revision: { commit }, expectedRevision }: Restoring): Promise<void> =>
    startGateJob({ action: 'restore', name, commit, expectedRevision });

  return (
    <Loaded query={query}>
      {({ revisions, dependents, head }) => (
        <div className="space-y-5">
          <ReviseButton name={name} />
          {job && <GateJobView subject={name} job={job} className="max-h-64" />}
          <ol aria-label="Revisions" className="card divide-y">
            {revisions.map((revision, index) => (
              <RevisionRow key={revision.commit} name={name} revision={revision} isLatest={index === 0}>
                <IconButton
                  size="sm"
                  icon={Columns3}
                  label="Compare…"
                  onClick={() => setUpComparison({ program: name, revision: revision.commit })}
                />
                {revision.commit !== head && (
                  <Button
                    size="sm"
                    icon={Undo2}
                    disabled={isUnderWay(job)}
                    busy={propose.isPending && propose.variables.revision.commit === revision.commit}
                    onClick={() => propose.mutate({ revision, expectedRevision: head })}
                  >
                    Restore
                  </Button>
                )}
              </RevisionRow>
            ))}
          </ol>
          <Dependents dependents={dependents} latest={revisions[0]?.commit} />
          {restoring && (
            <ConfirmDialog
              title={`Restore ${shortHash(restoring.revision.commit)}?`}
              description="Its files are tested again with today's dependencies, and published as a new revision. The history and your working copy stay as they are."
              action="Restore"
              grants
              onConfirm={() => restore(restoring)}
              onClose={() => setRestoring(undefined)}
            >
              <Section title="Abilities">
                <AccessList access={restoring.proposal} gain={gainOf(restoring.proposal)} />
              </Section>
            </ConfirmDialog>
          )}
        </div>
      )}
    </Loaded>
  );
}

function ReviseButton({ name }: { name: string }): ReactNode {
  const canRevise = useCanRevise(usePublished(name)?.format ?? '');
  const [open, setOpen] = useState(false);
  if (!canRevise) return null;
  return (
    <>
      <Button icon={WandSparkles} className="mb-3" onClick={() => setOpen(true)}>
        Revise with a model
      </Button>
      {open && <DescribeDialog revise={name} onClose={() => setOpen(false)} />}
    </>
  );
}

type RevisionRowProps = { name: string; revision: Revision; isLatest: boolean; children: ReactNode };

function RevisionRow({ name, revision, isLatest, children }: RevisionRowProps): ReactNode {
  const { commit, message, publishedAt, tested, pins } = revision;
  const [open, setOpen] = useState(false);
  return (
    <li>
      <div className="flex items-center gap-1.5 pr-3">
        <button
          type="button"
          aria-expanded={open}
          className="flex min-w-0 flex-1 items-center gap-2 rounded-lg py-2 pl-2.5 text-left"
          onClick={() => setOpen(!open)}
        >
          <ChevronRight className={clsx('size-3.5 text-faint transition-transform', open && 'rotate-90')} />
          <span className="min-w-0">
            <span className="block truncate font-medium">{message}</span>
            <span className="block truncate text-faint text-xs">
              <span className="font-mono">{shortHash(commit)}</span> · <RelativeTime time={publishedAt} />
            </span>
          </span>
        </button>
        {!tested && <Badge tone="warning">Untested</Badge>}
        {isLatest && <Badge tone="accent">Latest</Badge>}
        {children}
      </div>
      {open && (
        <div className="space-y-2 px-3 pb-3">
          {Object.keys(pins).length > 0 && (
            <p className="flex flex-wrap items-center gap-1 text-faint text-xs">
              <span className="mr-1">Pins</span>
              {Object.entries(pins).map(([dependency, pin]) => (
                <Badge key={dependency} title={pin}>
                  {dependency} <span className="font-mono">{shortHash(pin)}</span>
                </Badge>
              ))}
            </p>
          )}
          <RevisionChanges name={name} commit={commit} />
        </div>
      )}
    </li>
  );
}

function Dependents({ dependents, latest }: Pick<History, 'dependents'> & { latest?: string }): ReactNode {
  return (
    <Section title="Used by">
      {dependents.length === 0 && <p className="text-muted">No published program calls it.</p>}
      <ul className="space-y-1.5">
        {dependents.map(({ name, pinned }) => (
          <li key={`${name} ${pinned}`} className="flex items-center gap-2">
            <span className="truncate font-medium">{name}</span>
            <span className="shrink-0 text-faint text-xs">
              pins <span className="font-mono">{shortHash(pinned)}</span>
            </span>
            {pinned !== latest && <Badge title="Publish it again to move its pin.">Not the latest</Badge>}
          </li>
        ))}
      </ul>
    </Section>
  );
}
