import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { api, client } from '../../api/client';
import { PageHeader } from '../../ui/Page';
import { ErrorState, Loading } from '../../ui/States';
import { navigate } from '../../window/navigation';
import { Editor } from './Editor';
import { useEdits } from './edits';
import { StrandedText } from './Stranded';

export function EditorPage({ path }: { path: string }): ReactNode {
  const { data, error, refetch } = useQuery(api.authoring.workspace.queryOptions({ input: { path }, gcTime: 0 }));
  const edits = useEdits(data?.path ?? path);
  // This only makes it the most recent. If it cannot be opened, the query says why.
  useEffect(() => void client.authoring.open({ path }).catch(() => {}), [path]);
  if (data && edits) return <Editor workspace={data} edits={edits} reload={refetch} />;
  if (!error) return <Loading />;
  return (
    <>
      <PageHeader title={path} parent={{ label: 'Author', onClick: () => navigate({ page: 'authoring' }) }} />
      {edits?.size ? (
        <StrandedText path={path} edits={edits} error={error} onRetry={refetch} />
      ) : (
        <ErrorState title="This program could not be opened" error={error} onRetry={refetch} />
      )}
    </>
  );
}
