import clsx from 'clsx';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import type { Diagnostic } from '#shared/formats/format';
import { Badge } from '../../ui/Badge';
import { Diagnostics } from '../../ui/Diagnostics';
import { ErrorNotice, Notice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { Tabs } from '../../ui/Tabs';
import { GateJobView } from '../gate/GateJobView';
import type { Gate } from '../gate/use-gate';
import type { Validation } from './validation';

type PanelProps = {
  tab: string;
  onTab(tab: string): void;
  validation: Validation;
  workspace: Workspace;
  isEdited: boolean;
  gate: Gate;
  onOpen(place: Pick<Diagnostic, 'file' | 'line' | 'column'>): void;
};

/** Under the code: what is wrong with it, and what the last test or publication said. */
export function Panel({ tab, onTab, validation, onOpen, ...output }: PanelProps): ReactNode {
  const { report, typeCheckError } = validation;
  const count = validation.problems.length;
  const problems = (
    <>
      {typeCheckError && (
        <Notice tone="warning" className="m-3">
          {typeCheckError.message} That does not keep the program from being tested, published or run.
        </Notice>
      )}
      <Loaded query={report}>
        {() =>
          count > 0 ? (
            <Diagnostics diagnostics={validation.problems} onOpen={onOpen} />
          ) : (
            <p role="status" className="flex items-center gap-2.5 px-3 py-2.5 text-muted">
              <CircleCheck className="size-3.5 text-success" />
              {validation.isCheckingTypes ? 'Valid. Checking types…' : typeCheckError ? 'Valid.' : 'No problems.'}
            </p>
          )
        }
      </Loaded>
    </>
  );
  const label = <>Problems {count > 0 && <Badge tone={report.data?.ok ? 'warning' : 'danger'}>{count}</Badge>}</>;
  return (
    <div className={clsx('flex shrink-0 flex-col border-t', tab === 'output' && output.gate.job ? 'h-[42%]' : 'h-44')}>
      <Tabs
        label="Results"
        listClassName="px-3"
        value={tab}
        onChange={onTab}
        tabs={[
          { id: 'problems', label, content: problems },
          { id: 'output', label: 'Output', content: <Output {...output} onOpen={onOpen} /> },
        ]}
      />
    </div>
  );
}

type OutputProps = Pick<PanelProps, 'workspace' | 'isEdited' | 'gate' | 'onOpen'>;

function Output({ workspace, isEdited, gate, onOpen }: OutputProps): ReactNode {
  const { job, refusal } = gate;
  if (refusal) return <ErrorNotice error={refusal} className="m-3" />;
  if (!job) return <p className="px-3 py-2.5 text-muted">Test or publish the program to see its tests run here.</p>;
  const { goal, ending } = job;
  if (goal === 'test' && ending?.kind === 'done' && (isEdited || ending.digest !== workspace.digest)) {
    return <Notice title="The files have changed since they were tested." className="m-3" />;
  }
  return (
    <GateJobView
      subject={workspace.path}
      job={job}
      onReview={() => gate.start('publish')}
      recordings={{ open: (file, line) => onOpen({ file, line, column: 1 }), recordAgain: gate.recordAgain }}
      className="h-full p-3 pt-2"
    />
  );
}
