import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { opener } from '../chat/chats';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { navigate } from '../window/navigation';

/** For a working copy that is not the published revision: it is behind, or has changes of its own. */
export function DriftNotice({ name, path }: { name: string; path: string }): ReactNode {
  const { data: workspace, isPending } = useQuery(api.authoring.workspace.queryOptions({ input: { path } }));
  if (isPending) return null;
  if (workspace?.behind) {
    const edit = (
      <Button size="sm" onClick={() => navigate({ page: 'authoring', path })}>
        Edit
      </Button>
    );
    return (
      <Notice title="The working copy is behind" action={edit}>
        It lacks what was published since. Update it in the editor.
      </Notice>
    );
  }
  const use = (
    <Button size="sm" onClick={() => opener.openForm({ name, workingCopy: true })}>
      Use working copy
    </Button>
  );
  return (
    <Notice title="The working copy differs" action={use}>
      Use runs the published revision, without these changes.
    </Notice>
  );
}
