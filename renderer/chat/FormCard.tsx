import { useQuery } from '@tanstack/react-query';
import { History, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import type { UsableProgram } from '#shared/contract/catalog';
import type { FormEdit, Message } from '#shared/contract/chats';
import { editsBetween } from '#shared/form-edits';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { failureOf } from '../api/failure';
import { ProgramIcon } from '../programs/ProgramIcon';
import { SetupNotice, setupObstacleOf } from '../programs/SetupNotice';
import { ShowProgramButton } from '../programs/ShowProgramButton';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { placeholdersIn } from '../ui/form/files/entries';
import { cancelUploads } from '../ui/form/files/uploads';
import { shortHash } from '../ui/format';
import { ErrorNotice } from '../ui/Notice';
import { Loading } from '../ui/States';
import { focusComposer, isWritingMessage } from './Composer';
import { opener } from './chats';
import { useFormDraft } from './form-draft';
import { Installing, useInstallLines } from './Installing';
import { ProgramForm } from './ProgramForm';

const CONTROLS = 'input, textarea, select, [role=switch], [data-picker], [type=submit]';

type FormProps = { chatId: string; form: Message & { kind: 'form' } };

/** A program's form in a chat. Nothing runs before it is submitted. */
export function FormCard(props: FormProps): ReactNode {
  const { chatId, form } = props;
  const { data: program, error: failure } = useQuery(api.catalog.use.queryOptions({ input: form.program }));
  // It can be filled in while the host is away.
  const error = program && failureOf(failure).code === 'not_connected' ? null : failure;
  const setup = setupObstacleOf(error);
  const home = useQuery(api.system.info.queryOptions()).data?.homeFolder;
  const isInstalling = useInstallLines(form.id).length > 0;
  function onDismissed(): void {
    cancelUploads(placeholdersIn(form.values));
    focusComposer();
  }
  const dismiss = useAction(api.chats.dismissForm.mutationOptions({ onSuccess: onDismissed }));
  return (
    <article aria-label={form.program.name} className="card">
      <header className="flex items-center gap-2.5 border-b py-2.5 pr-2.5 pl-4">
        <ProgramIcon name={form.program.name} usable={!error} />
        <div className="min-w-0 flex-1">
          <h2 className="truncate font-medium">{form.program.name}</h2>
          <p className="truncate text-faint text-xs" title={program?.description.summary}>
            {program?.description.summary}
          </p>
        </div>
        {form.program.workingCopy && <Badge tone="warning">Working copy</Badge>}
        {program?.revision && <Badge>Published {shortHash(program.revision)}</Badge>}
        <IconButton
          icon={X}
          label="Dismiss form"
          disabled={isInstalling}
          busy={dismiss.isPending}
          onClick={() => dismiss.mutate({ id: chatId, messageId: form.id })}
        />
      </header>
      <div className="p-4">
        {setup ? (
          <SetupNotice obstacle={setup} />
        ) : error ? (
          <ErrorNotice
            title="It cannot be used now"
            error={error}
            action={<ShowProgramButton name={form.program.name} />}
          />
        ) : program && home ? (
          <ChatForm {...props} program={program} home={home} />
        ) : (
          <Loading />
        )}
      </div>
    </article>
  );
}

type ChatFormProps = FormProps & { program: UsableProgram; home: string };

function ChatForm({ chatId, form, program, home }: ChatFormProps): ReactNode {
  const last = useQuery(api.runs.lastInput.queryOptions({ input: { program: program.description.name } })).data;
  const submit = useAction(api.chats.submitForm.mutationOptions({ onSuccess: focusComposer, meta: { inline: true } }));
  const installing = useInstallLines(form.id);
  const box = useRef<HTMLDivElement>(null);

  const [draft, edit] = useFormDraft(chatId, form.id);
  function change(edits: FormEdit[]): void {
    if (submit.isError) submit.reset();
    edit(edits);
  }

  const wasAskedFor = useStore(opener.pending, ({ opened }) => opened === form.id);
  useEffect(() => {
    if (wasAskedFor && !isWritingMessage()) box.current?.querySelector<HTMLElement>(CONTROLS)?.focus();
  }, [wasAskedFor]);

  const reuse = last && (
    <Button
      variant="ghost"
      icon={History}
      onClick={() => change([...editsBetween(draft.values, last.input), { workdir: last.workdir }])}
    >
      Reuse last input
    </Button>
  );
  return (
    <div ref={box}>
      <ProgramForm
        {...{ program, home, draft }}
        lastFolder={last?.workdir}
        onEdit={change}
        onSubmit={(submitted) => submit.mutate({ id: chatId, messageId: form.id, ...submitted })}
        error={submit.error}
        busy={submit.isPending || submit.isSuccess || installing.length > 0}
        extra={reuse}
      >
        {installing.length > 0 && <Installing chatId={chatId} messageId={form.id} lines={installing} />}
      </ProgramForm>
    </div>
  );
}
