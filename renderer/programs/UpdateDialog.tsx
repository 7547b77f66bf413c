import { useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Source } from '#shared/contract/sources';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { FileChanges } from '../ui/Diff';
import { formatCount, shortHash } from '../ui/format';
import { EmptyState, Loaded } from '../ui/States';

export function UpdateDialog({ source: { id, label }, onClose }: { source: Source; onClose(): void }): ReactNode {
  // Under a key of its own, so that no live update swaps the commit while it is being read.
  const check = useQuery({
    queryKey: ['source update', id],
    queryFn: ({ signal }) => client.sources.checkUpdate({ id }, { signal }),
    gcTime: 0,
  });
  const apply = useAction(api.sources.applyUpdate.mutationOptions({ onSuccess: onClose, meta: { inline: true } }));
  const commit = check.data?.commit === check.data?.current ? undefined : check.data?.commit;
  const footer = (
    <>
      {commit && (
        <span className="mr-auto text-muted">{formatCount(check.data?.changes.length ?? 0, 'file')} changed</span>
      )}
      <Button onClick={onClose}>Back</Button>
      {commit && (
        <Button variant="primary" busy={apply.isPending} onClick={() => apply.mutate({ id, commit })}>
          Update to {shortHash(commit)}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      wide
      title={`Update ${label}`}
      description="Nothing changes until you accept. New programs and wider abilities still need authorizing."
      error={apply.error}
      footer={footer}
      onClose={onClose}
    >
      <Loaded query={check}>
        {({ changes }) =>
          commit ? <FileChanges changes={changes} /> : <EmptyState icon={CircleCheck} title="It is up to date" />
        }
      </Loaded>
    </Dialog>
  );
}
