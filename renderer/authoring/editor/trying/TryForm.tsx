import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { touchesFiles } from '#shared/abilities';
import type { Workspace } from '#shared/contract/authoring';
import type { FormDraft } from '#shared/contract/chats';
import { applyEdit } from '#shared/form-edits';
import { api } from '../../../api/client';
import { useDraft } from '../../../api/drafts';
import { failureOf } from '../../../api/failure';
import { ProgramForm } from '../../../chat/ProgramForm';
import { Refusal } from '../../../runs/continuing/Refusal';
import { Checkbox } from '../../../ui/Input';
import { Loading } from '../../../ui/States';
import { inputDraftKey, lastRun, type Trying } from './use-try';

/** The input of the next try. It begins as that of the last. */
export function TryForm({ workspace: { path, name }, trying }: { workspace: Workspace; trying: Trying }): ReactNode {
  const program = useQuery(api.catalog.use.queryOptions({ input: { path }, gcTime: 0 }));
  const home = useQuery(api.system.info.queryOptions()).data?.homeFolder;
  const { data: last, error } = useQuery({
    queryKey: ['last run', name, trying.runId],
    queryFn: () => lastRun(name, trying.runId),
    gcTime: 0,
  });
  const [typed, setTyped] = useDraft<FormDraft | null>(inputDraftKey(path), null);
  const [reuses, setReuses] = useState(failureOf(trying.refusal).code !== 'bad_workdir');
  if (program.error || error) return <Refusal title="It cannot be tried yet" error={program.error ?? error} />;
  if (!program.data || !home || last === undefined) return <Loading />;

  const initial: FormDraft = { values: last?.input };
  const draft = typed ?? initial;
  const isSameFolder = (draft.workdir ?? last?.workdir) === last?.workdir;
  return (
    <ProgramForm
      program={program.data}
      home={(reuses && last?.workdir) || home}
      lastFolder={last?.workdir}
      draft={draft}
      onEdit={(edits) => {
        trying.forgetRefusal();
        setTyped((before) => edits.reduce(applyEdit, before ?? initial));
      }}
      onSubmit={(given) => trying.start({ given, afresh: !reuses, choseFolder: touchesFiles(program.data.abilities) })}
      error={trying.refusal}
      busy={trying.isStarting}
    >
      {last && (
        <Checkbox
          checked={reuses && isSameFolder}
          disabled={!isSameFolder}
          onChange={(event) => setReuses(event.target.checked)}
        >
          <span>
            Reuse the last run’s results
            <span className="block text-faint text-xs">
              {reuses && isSameFolder
                ? 'A call that is the same as then is not made again.'
                : `${isSameFolder ? 'Every' : 'In another folder, every'} call is made and paid for anew.`}
            </span>
          </span>
        </Checkbox>
      )}
    </ProgramForm>
  );
}
