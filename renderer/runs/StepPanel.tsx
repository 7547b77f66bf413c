import { useQuery } from '@tanstack/react-query';
import { CheckCheck, CornerDownRight, RotateCcw, StepForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run, StepDetail } from '#shared/contract/runs';
import { asText, isJsonObject, type Json, type JsonObject } from '#shared/json';
import { groupWaits } from '#shared/wait-groups';
import { api } from '../api/client';
import { RunOutcomes } from '../outcomes/RunOutcomes';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { FileChips } from '../ui/files/StoredFile';
import { formatDateTime } from '../ui/format';
import { Notice } from '../ui/Notice';
import { Section } from '../ui/Page';
import { Reasoning } from '../ui/Reasoning';
import { Loaded } from '../ui/States';
import { StatusBadge } from '../ui/Status';
import { Duration } from '../ui/Time';
import { Tooltip } from '../ui/Tooltip';
import { navigate } from '../window/navigation';
import { Attempts } from './Attempts';
import { ContinueDialog } from './continuing/ContinueDialog';
import { hasDiverged } from './continuing/continuations';
import { ReusedStepNotice } from './continuing/Reused';
import { Facts, Mono, usageFacts } from './Facts';
import { ModelViewValue, modelViewIn } from './ModelViewValue';
import { isOwnRoot } from './own-root';
import { Printed } from './Printed';
import { ValueActions } from './RawValue';
import { RerunDialog } from './RerunDialog';
import { RunError } from './RunError';
import { Value } from './Value';
import { groupKey, WaitCard } from './waits/WaitCard';

export function StepPanel({ run, number }: { run: Run; number: number }): ReactNode {
  const query = useQuery(api.runs.step.queryOptions({ input: { id: run.id, number } }));
  const [dialog, setDialog] = useState<'continue' | 'rerun'>();
  const close = (): void => setDialog(undefined);
  return (
    <Loaded query={query}>
      {({ childRunId, ...step }) => (
        <div className="max-w-3xl space-y-6 p-5">
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="min-w-0 truncate font-semibold text-base">{step.label}</h2>
            {step.putOff ? <Badge>Put off</Badge> : <StatusBadge status={step.status} />}
            {step.reused && (
              <Badge tone="accent" icon={CheckCheck}>
                Reused
              </Badge>
            )}
            <div className="ml-auto flex flex-wrap gap-2">
              {childRunId && (
                <Button size="sm" icon={CornerDownRight} onClick={() => navigate({ page: 'run', id: childRunId })}>
                  Open its run
                </Button>
              )}
              {isOwnRoot(run) && (run.finishedAt || hasDiverged(run)) && (
                <Tooltip content="A new run of the current code, which reuses the steps before this one">
                  <Button size="sm" icon={StepForward} onClick={() => setDialog('continue')}>
                    Continue from here
                  </Button>
                </Tooltip>
              )}
              {run.finishedAt && !run.trial && (
                <Tooltip content="A new run of the code that this run had, which keeps the steps before this one">
                  <Button size="sm" icon={RotateCcw} onClick={() => setDialog('rerun')}>
                    Re-run from here
                  </Button>
                </Tooltip>
              )}
            </div>
          </div>
          {groupWaits(
            run.waits.filter((wait) => wait.runId === childRunId || (wait.runId === run.id && wait.key === step.key)),
          ).map((waits) => !step.finishedAt && <WaitCard key={groupKey(waits)} waits={waits} />)}
          {step.reused && <ReusedStepNotice reused={step.reused} />}
          {step.kind !== 'note' && <Attempts runId={run.id} step={step} />}
          {step.putOff ? (
            <Notice>{step.error?.message} This attempt did nothing.</Notice>
          ) : (
            <RunError error={step.error} />
          )}
          <Cautions step={step} />
          <StepValue title="Input" value={step.input} name={`step-${number}`} />
          {step.tool === 'model_request' && isJsonObject(step.output) ? (
            <ModelOutput reply={step.output} name={`step-${number}`} />
          ) : (
            <StepValue title="Output" value={step.output} name={`step-${number}`} />
          )}
          {/* A note is short, and says more than the steps around it. */}
          {step.kind === 'note' && <Attempts runId={run.id} step={step} />}
          {step.artifacts.length > 0 && (
            <Section title="Files">
              <FileChips sources={step.artifacts.map(({ path, file }) => ({ run: run.id, path, ...file }))} />
            </Section>
          )}
          {step.finishedAt && !step.binding.carriedFrom && (
            <Section title="Outcome">
              <RunOutcomes run={run} step={number} />
            </Section>
          )}
          <Section title="Details">
            <StepFacts step={step} />
          </Section>
          {dialog === 'continue' && <ContinueDialog runId={run.id} fromStep={number} onClose={close} />}
          {dialog === 'rerun' && <RerunDialog runId={run.id} fromStep={number} onClose={close} />}
        </div>
      )}
    </Loaded>
  );
}

function ModelOutput({ reply, name }: { reply: JsonObject; name: string }): ReactNode {
  // The echo is the reasoning once more, in a form that is for the provider alone.
  const { reasoning, echo, ...answer } = reply;
  return (
    <Section title="Output" action={<ValueActions value={reply} name={name} />}>
      {reasoning && <Reasoning text={asText(reasoning)} className="mb-2" />}
      <Value value={answer} literal />
    </Section>
  );
}

function StepValue({ title, value, name }: { title: string; value?: Json; name: string }): ReactNode {
  if (value === undefined || value === null) return null;
  const view = modelViewIn(value);
  return (
    <Section title={title} action={<ValueActions value={view?.text ?? value} name={name} />}>
      {view ? <ModelViewValue view={view} /> : <Value value={value} name={name} literal />}
    </Section>
  );
}

/** While the step is uncertain, its card gives the reason. */
function Cautions({ step: { doubt, finishedAt, binding } }: { step: StepDetail }): ReactNode {
  return (
    <>
      {doubt && finishedAt && (
        <Notice tone="warning" title="Its outcome was unknown">
          {doubt.reason}
          <Printed text={doubt.trace} className="mt-2" />
        </Notice>
      )}
      {binding.warning && (
        <Notice tone="warning">
          <p className="whitespace-pre-wrap">{asText(binding.warning)}</p>
        </Notice>
      )}
    </>
  );
}

function StepFacts({ step }: { step: StepDetail }): ReactNode {
  const { warning: _, ...handling } = step.binding;
  const binding = Object.entries(handling).map(([name, value]) => [
    inWords(name),
    value !== null && <Mono key={name}>{asText(value)}</Mono>,
  ]);
  const facts = {
    Started: formatDateTime(step.startedAt),
    Duration: (step.finishedAt || step.status === 'running') && <Duration from={step.startedAt} to={step.finishedAt} />,
    ...usageFacts(step.usage),
    ...Object.fromEntries(binding),
    'Input digest': <Mono>{step.inputDigest}</Mono>,
    'Idempotency key': <Mono>{step.idempotencyKey}</Mono>,
  };
  return <Facts facts={facts} />;
}

/** `promptDigest` becomes `Prompt digest`. */
const inWords = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase());
