import { Fragment, type ReactNode, useState } from 'react';
import { afterAlways, usualDecision, widerDecisions } from '#shared/consent-words';
import type { ConsentDecision, WaitOf } from '#shared/contract/runs';
import { revealed } from '#shared/text';
import { callsOf, type WaitGroup } from '#shared/wait-groups';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { ABILITY_INFO } from '../../ui/Abilities';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/toast-store';
import { Choice, Choices } from './Choices';
import { Frame, PreviewBlock } from './Frame';
import { RequestList } from './RequestPreview';

const WIDER = {
  similar: { label: 'Allow similar', term: 'Similar' },
  run: { label: 'Allow for this run', term: 'For this run' },
  always: { label: 'Always allow', term: 'Always' },
};

type Props = { waits: WaitGroup<WaitOf<'consent'>>; from?: string };

/** Requests that wait side by side are decided together, unless the person takes them in turn. */
export function ConsentCard({ waits, from }: Props): ReactNode {
  const [isInTurn, setInTurn] = useState(false);
  const toggle = waits.length > 1 && (
    <Button size="sm" variant="ghost" className="-my-0.5 -mr-1" onClick={() => setInTurn(!isInTurn)}>
      {isInTurn ? `Show all ${waits.length}` : 'One by one'}
    </Button>
  );
  return <Decision waits={isInTurn ? [waits[0]] : waits} from={from} action={toggle} />;
}

/** So that one DELETE is not overlooked at the end of a long list. */
function methodsOf(waits: Props['waits']): string {
  const methods = waits.map(({ preview }) => preview.text.slice(0, preview.text.indexOf(' ')));
  const counts = [...new Set(methods)].map((method) => `${methods.filter((each) => each === method).length} ${method}`);
  return counts.length === 1 ? `${waits.length} requests` : counts.join(', ');
}

function Decision({ waits, from, action }: Props & { action: ReactNode }): ReactNode {
  const [wait] = waits;
  const count = waits.length;
  const consent = useAction(
    api.runs.consent.mutationOptions({
      onSuccess(_run, { decision }) {
        const note = decision === 'always' && afterAlways(wait);
        if (note) toast.success(note);
      },
    }),
  );
  const wider = widerDecisions(waits);
  const usual = usualDecision(wait);
  const choice = (decision: ConsentDecision, label: string): ReactNode => (
    <Choice
      key={decision}
      variant={decision === usual ? 'primary' : decision === 'deny' ? 'ghost' : 'secondary'}
      disabled={consent.isPending}
      onClick={() => consent.mutate({ ...callsOf(waits), decision })}
    >
      {label}
    </Choice>
  );
  const title = count > 1 ? `${wait.preview.title} (${methodsOf(waits)})` : wait.preview.title;
  return (
    <Frame icon={ABILITY_INFO[wait.ability].icon} title={title} from={from} action={action}>
      {count > 1 ? (
        <RequestList requests={waits.map(({ key, preview }) => ({ key, text: preview.text }))} />
      ) : (
        <PreviewBlock preview={wait.preview} />
      )}
      {wait.noUndo && <Notice tone="warning">{revealed(wait.noUndo)}</Notice>}
      {/* New buttons for another list, which ignore a press that was meant for the one before. */}
      <Choices key={waits.map(({ key, since }) => `${key} ${since}`).join()}>
        {choice('once', count > 1 ? `Allow these ${count}` : 'Allow once')}
        {wider.map(({ decision }) => choice(decision, WIDER[decision].label))}
        {choice('deny', count > 1 ? 'Deny all' : 'Deny')}
      </Choices>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-0.5 text-faint text-xs">
        {wider.map(({ decision, reach }) => (
          <Fragment key={decision}>
            <dt className="text-muted">{WIDER[decision].term}</dt>
            <dd className="wrap-anywhere first-letter:uppercase">{revealed(reach)}.</dd>
          </Fragment>
        ))}
      </dl>
    </Frame>
  );
}
