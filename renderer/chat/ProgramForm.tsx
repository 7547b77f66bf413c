import { Play } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { touchesFiles } from '#shared/abilities';
import type { UsableProgram } from '#shared/contract/catalog';
import type { FormDraft, FormEdit } from '#shared/contract/chats';
import type { StartRequest } from '#shared/contract/runs';
import { editsBetween } from '#shared/form-edits';
import type { Json } from '#shared/json';
import { failureOf } from '../api/failure';
import { issuesOf, unlessBesideFields } from '../api/issues';
import { ConnectionBadge } from '../programs/Access';
import { AbilityBadges } from '../ui/Abilities';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { SchemaForm, SubmitButton } from '../ui/form/SchemaForm';
import { Kbd } from '../ui/Kbd';
import { ErrorNotice } from '../ui/Notice';
import { usePreflight } from './Preflight';

/** All of a request to start a run, but for the program. */
export type Submitted = Omit<StartRequest, 'program'>;

type ProgramFormProps = {
  program: UsableProgram;
  /** The working folder of a program that touches no files. */
  home: string;
  /** The working folder until one is chosen. */
  lastFolder?: string;
  draft: FormDraft;
  onEdit(edits: FormEdit[]): void;
  onSubmit(submitted: Submitted): void;
  /** Why the run did not start. */
  error: unknown;
  busy: boolean;
  /** A button beside the one that submits. */
  extra?: ReactNode;
  /** What follows the fields. */
  children?: ReactNode;
};

/** Asks for a program's input and working folder. Its foot reaches the edges of a parent with `p-4`. */
export function ProgramForm(props: ProgramFormProps): ReactNode {
  const { program, home, lastFolder, draft, onEdit, onSubmit, error, busy, extra, children } = props;
  const { description, abilities } = program;
  const { values, workdir: chosenFolder, workdirProposed } = draft;
  const preflight = usePreflight(program);
  const [attempted, setAttempted] = useState(false);
  const box = useRef<HTMLDivElement>(null);

  const needsFolder = touchesFiles(abilities);
  const workdir = (needsFolder ? (chosenFolder ?? lastFolder) : home) ?? '';
  const lacksFolder = workdir.trim() === '';
  const folderOrigin = workdirProposed
    ? 'Proposed by the assistant.'
    : chosenFolder === undefined && lastFolder && 'The same as in its last run.';

  function run(input: Json): void {
    if (lacksFolder) box.current?.querySelector<HTMLElement>('[name=workdir]')?.focus();
    else onSubmit({ input, workdir, ...preflight.choices });
  }

  return (
    <div ref={box} onSubmit={() => setAttempted(true)}>
      <SchemaForm
        label={`Run ${description.name}`}
        schema={description.formSchema ?? description.inputSchema}
        draft={values ?? undefined}
        onChange={(edited) => onEdit(editsBetween(values, edited))}
        refused={issuesOf(error)}
        onSubmit={run}
      >
        {needsFolder && (
          <Field
            label="Working folder"
            hint={
              <>
                {folderOrigin && <span className="font-medium text-muted">{folderOrigin} </span>}
                {preflight.folderHint}
              </>
            }
            error={attempted && lacksFolder ? 'Choose a folder.' : undefined}
          >
            {(control) => (
              <FolderField
                {...control}
                name="workdir"
                value={workdir}
                onChange={(path) => onEdit([{ workdir: path }])}
              />
            )}
          </Field>
        )}
        {preflight.notices}
        {children}
        {failureOf(error).code !== 'cancelled' && (
          <ErrorNotice title="The run did not start" error={unlessBesideFields(error)} />
        )}
        <div className="sticky bottom-0 -mx-4 -mb-4 flex items-center gap-2 rounded-b-lg border-t bg-sunken py-2.5 pr-2.5 pl-4">
          <AbilityBadges abilities={abilities}>
            {program.connections?.map((name) => (
              <ConnectionBadge key={name} name={name} />
            ))}
          </AbilityBadges>
          <span className="flex-1" />
          {extra}
          <Kbd keys="mod+enter" className="max-lg:hidden" />
          <SubmitButton icon={Play} busy={busy}>
            {preflight.action}
          </SubmitButton>
        </div>
      </SchemaForm>
    </div>
  );
}
