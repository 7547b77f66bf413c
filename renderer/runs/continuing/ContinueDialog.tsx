import { skipToken, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { failureOf } from '../../api/failure';
import { useLocalPreflight } from '../../chat/Preflight';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Loading } from '../../ui/States';
import { navigate } from '../../window/navigation';
import { CodeToRun, OtherCode } from './CodeToRun';
import { FixButton } from './FixButton';
import { LocateProgram } from './LocateProgram';
import { PlanView } from './PlanView';
import { Refusal } from './Refusal';
import { type Program, useSource } from './source';

type ContinueDialogProps = {
  runId: string;
  fromStep?: number;
  /** In place of opening the new run's page. */
  onStarted?(run: Run): void;
  onClose(): void;
};

const openRun = ({ id }: Run): void => navigate({ page: 'run', id });

/** Shows what continuing would do, before it does anything. */
export function ContinueDialog({ runId, fromStep, onStarted = openRun, onClose }: ContinueDialogProps): ReactNode {
  const run = useQuery(api.runs.show.queryOptions({ input: { id: runId } })).data;
  const source = useSource(runId);
  // In place of the code that the host would take.
  const [program, setProgram] = useState<Program>();
  const request = { id: runId, fromStep, program };
  const plan = useQuery(api.continuing.plan.queryOptions({ input: request, gcTime: 0 }));
  // The new run lives where the old one does, and workers have their own models and sandbox.
  const code = run && !run.remote ? (program ?? source.program) : undefined;
  const preflight = useLocalPreflight(useQuery(api.catalog.use.queryOptions({ input: code ?? skipToken })).data);
  const start = useAction(
    api.continuing.start.mutationOptions({
      onSuccess(started) {
        onClose();
        onStarted(started);
      },
      meta: { inline: true },
    }),
  );
  const hasMoved = failureOf(plan.error).code === 'not_found';
  const footer = (
    <>
      {!hasMoved && (
        <FixButton
          runId={runId}
          path={program && 'path' in program ? program.path : undefined}
          variant="ghost"
          className="mr-auto -ml-2.5"
        />
      )}
      <Button onClick={onClose}>Cancel</Button>
      <Button
        grants
        variant="primary"
        disabled={!plan.isSuccess}
        busy={start.isPending || (plan.isSuccess && plan.isFetching)}
        onClick={() => start.mutate({ ...request, ...preflight.choices })}
      >
        {preflight.choices.useDefaultModel ? 'Continue with the default model' : 'Continue'}
      </Button>
    </>
  );
  return (
    <Dialog
      wide
      title={fromStep ? `Continue from step ${fromStep}?` : 'Continue with the current code?'}
      description={
        fromStep
          ? 'A new run starts with the current code and the same input. It reuses what was finished before this step.'
          : 'A new run starts with the same input, and reuses what was finished.'
      }
      error={start.error}
      footer={footer}
      onClose={onClose}
    >
      <div className="space-y-5">
        <div className="space-y-2.5 empty:hidden">
          {plan.isSuccess && (
            <CodeToRun plan={plan.data} workdir={run?.workdir} isWorkingCopy={program !== undefined} />
          )}
          {hasMoved && <LocateProgram onFound={(path) => setProgram({ path })} />}
          {plan.isError && !hasMoved && (
            <Refusal title="It cannot be continued yet" error={plan.error} entry={source.entry} />
          )}
          {preflight.notices}
          <OtherCode source={source} taken={program} onTake={setProgram} />
        </div>
        {plan.isPending && <Loading label="Working out what can be reused…" />}
        {plan.isSuccess && <PlanView plan={plan.data} />}
      </div>
    </Dialog>
  );
}
