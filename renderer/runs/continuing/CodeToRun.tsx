import type { ReactNode } from 'react';
import { touchesFiles } from '#shared/abilities';
import type { ContinuePlan } from '#shared/contract/continuing';
import { useAction } from '../../api/action';
import { saveEdits, useEdits } from '../../authoring/editor/edits';
import { AccessList } from '../../programs/Access';
import { ProgramIcon } from '../../programs/ProgramIcon';
import { WorkingCopyNotice } from '../../programs/WorkingCopyNotice';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { shortHash } from '../../ui/format';
import { Checkbox } from '../../ui/Input';
import { Notice } from '../../ui/Notice';
import { type Program, type Source, useCopyOf } from './source';

type CodeToRunProps = { plan: ContinuePlan; workdir?: string; isWorkingCopy: boolean };

export function CodeToRun({ plan, workdir, isWorkingCopy }: CodeToRunProps): ReactNode {
  const { name, revision, path, changed } = plan.program;
  const files = isWorkingCopy ? 'The working copy' : 'Its files as they are now';
  return (
    <>
      <section aria-label="Code" className="flex items-center gap-2.5">
        <ProgramIcon name={name} />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="text-faint text-xs wrap-anywhere">
            {revision ? `The published revision ${shortHash(revision)}` : (path ?? files)}
          </p>
        </div>
        <Badge tone={changed ? 'accent' : 'neutral'}>{changed ? 'Changed since the run' : 'Not changed'}</Badge>
      </section>
      {!changed && plan.ending?.status === 'failed' && (
        <Notice>
          The code has not changed since the run. If the fault is in the code, fix that first. If it is in a step’s
          result, such as a model’s answer, open that step and continue from there.
        </Notice>
      )}
      {plan.addedAbilities.length > 0 && (
        <Notice tone="warning" title="It can now do more">
          <div className="mt-1">
            <AccessList access={{ abilities: plan.addedAbilities }} />
          </div>
          {workdir && touchesFiles(plan.addedAbilities) && <p className="mt-1.5">Its working folder is {workdir}.</p>}
        </Notice>
      )}
    </>
  );
}

type OtherCodeProps = { source: Source; taken?: Program; onTake(program?: Program): void };

/** A fix that the run would not get: one that is in a copy, not published yet, or not even saved. */
export function OtherCode({ source, taken, onTake }: OtherCodeProps): ReactNode {
  const { entry } = source;
  const copy = useCopyOf(source);
  const path = source.path ?? copy;
  const takesWorkingCopy = taken !== undefined && 'name' in taken;
  const choice = (program: Program, label: string): ReactNode => (
    <Checkbox checked={taken !== undefined} onChange={({ target }) => onTake(target.checked ? program : undefined)}>
      {label}
    </Checkbox>
  );
  return (
    <>
      {path && <UnsavedNotice path={path} />}
      {copy && choice({ path: copy }, 'Take the copy that you opened in the editor')}
      {entry?.revision &&
        (entry.workingCopy?.differs || takesWorkingCopy) &&
        choice(
          { name: entry.reference, workingCopy: true },
          'Take the working copy, which differs from the published revision',
        )}
      {entry && takesWorkingCopy && <WorkingCopyNotice name={entry.name} />}
    </>
  );
}

function UnsavedNotice({ path }: { path: string }): ReactNode {
  const edits = useEdits(path);
  const save = useAction({ mutationFn: () => saveEdits(path) });
  if (!edits?.size) return null;
  const action = (
    <Button size="sm" busy={save.isPending} onClick={() => save.mutate()}>
      Save them
    </Button>
  );
  return <Notice tone="warning" title="The editor holds changes that are not saved" action={action} />;
}
