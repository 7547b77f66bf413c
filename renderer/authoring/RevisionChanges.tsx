import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { FileChanges } from '../ui/Diff';
import { Loaded } from '../ui/States';

export function RevisionChanges(input: { name: string; commit: string }): ReactNode {
  const query = useQuery(api.authoring.changes.queryOptions({ input }));
  return (
    <Loaded query={query}>
      {(changes) =>
        changes.length === 0 ? <p className="text-muted">No file changed.</p> : <FileChanges changes={changes} />
      }
    </Loaded>
  );
}
