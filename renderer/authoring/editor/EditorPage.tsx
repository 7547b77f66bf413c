import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client } from '../../api/client';
import { PageHeader } from '../../ui/Page';
import { ErrorState, Loading } from '../../ui/States';
import { navigate } from '../../window/navigation';
import { Editor } from './Editor';
import { recoverEdits } from './edits';

export function EditorPage({ path }: { path: string }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ['workspace', path],
    async queryFn() {
      const workspace = await client.authoring.open({ path });
      await recoverEdits(workspace.path);
      return workspace;
    },
    gcTime: 0,
  });
  if (data) return <Editor workspace={data} reload={refetch} />;
  if (!error) return <Loading />;
  return (
    <>
      <PageHeader title={path} parent={{ label: 'Author', onClick: () => navigate({ page: 'authoring' }) }} />
      <ErrorState title="This program could not be opened" error={error} onRetry={refetch} />
    </>
  );
}
