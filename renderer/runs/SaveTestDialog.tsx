import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { failureOf } from '../api/failure';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { Form } from '../ui/form/SchemaForm';
import { Checkbox, Input } from '../ui/Input';
import { ErrorNotice, Notice } from '../ui/Notice';
import { Loading } from '../ui/States';
import { toast } from '../ui/toast-store';
import { useAtPause } from '../ui/typing';
import { navigate } from '../window/navigation';
import { LocateProgram } from './continuing/LocateProgram';
import { editablePath, useSource } from './continuing/source';
import { isOwnRoot } from './own-root';

export const canBecomeTest = (run: Run): boolean =>
  isOwnRoot(run) && (run.status === 'completed' || run.status === 'failed');

type SaveTestDialogProps = {
  runId: string;
  /** The working copy to save it in, when that is already open. */
  path?: string;
  onClose(): void;
};

/** Shows the whole file before it is written, since it holds the user's data. */
export function SaveTestDialog({ runId, path: given, onClose }: SaveTestDialogProps): ReactNode {
  const source = useSource(runId);
  const formId = useId();
  const [path, setPath] = useState(given);
  const copy = useAction({ mutationFn: () => editablePath(source), onSuccess: setPath });
  const [typed, setTyped] = useState<string>();
  const name = useAtPause(typed);
  const [replacing, setReplacing] = useState<string>();
  const request = { id: runId, path, name, replace: name !== undefined && replacing === name };
  const preview = useQuery(
    api.recordings.preview.queryOptions({ input: request, placeholderData: keepPreviousData, gcTime: 0 }),
  );
  const save = useAction(
    api.recordings.save.mutationOptions({
      onSuccess({ program, file }) {
        onClose();
        toast.success(`Saved ${file}. Press Test to replay it.`);
        navigate({ page: 'authoring', path: program, file });
      },
      onError: () => preview.refetch(),
      meta: { inline: true },
    }),
  );
  const shown = preview.data;
  const { code } = failureOf(preview.error);
  const isBusy = save.isPending || preview.isPlaceholderData || typed !== name;
  const submit = (): unknown => preview.isSuccess && !isBusy && save.mutate({ ...request, digest: shown?.digest });
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" disabled={!preview.isSuccess} busy={isBusy}>
        Save the test
      </Button>
    </>
  );
  const makeCopy = (
    <Button size="sm" busy={copy.isPending} onClick={() => copy.mutate()}>
      Make a copy to edit
    </Button>
  );
  return (
    <Dialog
      wide
      title="Save as a test?"
      description="It replays this run offline, and fails when a prompt, an effect or the result changes."
      error={save.error}
      footer={footer}
      onClose={onClose}
    >
      <div className="space-y-3">
        <Form id={formId} className="empty:hidden" onSubmit={submit}>
          {(shown || typed !== undefined) && (
            <Field label="Name" hint={shown && <span className="wrap-anywhere">It goes to {shown.path}</span>}>
              {(control) => (
                <Input {...control} value={typed ?? shown?.name} onChange={(event) => setTyped(event.target.value)} />
              )}
            </Field>
          )}
        </Form>
        {code !== 'no_working_copy' ? (
          <ErrorNotice error={preview.error} />
        ) : source.entry ? (
          <Notice action={makeCopy}>A test is kept beside its program, and this one has no working copy here.</Notice>
        ) : (
          !source.isPending && <LocateProgram onFound={setPath} />
        )}
        {(code === 'exists' || request.replace) && (
          <Checkbox
            checked={request.replace}
            onChange={({ target }) => setReplacing(target.checked ? name : undefined)}
          >
            Replace the test that has this name
          </Checkbox>
        )}
        {preview.isPending && <Loading />}
        {preview.isSuccess && (
          <>
            {preview.data.warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))}
            <section aria-label="The file">
              <p className="mb-1.5 text-muted">
                It holds the run’s input, prompts and results. Read it before you share or commit it.
              </p>
              <Code text={preview.data.text} language="yaml" wrap className="max-h-[40vh]" />
            </section>
          </>
        )}
      </div>
    </Dialog>
  );
}
