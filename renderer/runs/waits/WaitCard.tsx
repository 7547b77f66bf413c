import { Hourglass, Radio, Timer } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Wait } from '#shared/contract/runs';
import type { WaitGroup } from '#shared/wait-groups';
import { ReviewCard } from '../../authoring/describe/ReviewCard';
import { Button } from '../../ui/Button';
import { formatCountdown, formatDateTime } from '../../ui/format';
import { useNow } from '../../ui/Time';
import { CapCard } from './CapCard';
import { ConsentCard } from './ConsentCard';
import { draftKey } from './draft-key';
import { Frame, type WaitProps } from './Frame';
import { HeldCard } from './HeldCard';
import { QuestionCard } from './QuestionCard';
import { SignalDialog } from './SignalDialog';
import { SignInCard } from './SignInCard';
import { UncertainCard } from './UncertainCard';

/** A card for a shorter one would only flicker. */
const SHORTEST_SHOWN_TIMER_MS = 3000;

/** A call that asks again, as when its diff has changed, gets a new card. */
const waitKey = ({ runId, key, kind, since }: Wait): string => `${runId} ${kind} ${since} ${key}`;

/** Requests that were taken apart stay so while the first of them is decided. */
export const groupKey = ([wait]: WaitGroup): string =>
  wait.kind === 'consent' && wait.preview.kind === 'request' && !wait.held
    ? `${wait.runId} ${wait.resource}`
    : waitKey(wait);

/** One thing that a run waits for, with the controls that end the wait. */
export function WaitCard({ waits, from }: { waits: WaitGroup; from?: string }): ReactNode {
  const [wait] = waits;
  switch (wait.kind) {
    case 'consent':
      if (wait.cap) return <CapCard waits={waits} cap={wait.cap} from={from} />;
      if (wait.held) return <HeldCard wait={wait} held={wait.held} from={from} />;
      return (
        <ReviewCard wait={wait}>
          <ConsentCard waits={waits as WaitGroup<typeof wait>} from={from} />
        </ReviewCard>
      );
    case 'question':
      return <QuestionCard wait={wait} from={from} />;
    case 'uncertain':
      return <UncertainCard wait={wait} from={from} />;
    case 'signal':
      return <SignalCard wait={wait} from={from} />;
    case 'sign_in':
      return <SignInCard wait={wait} from={from} />;
    case 'timer':
      if (wait.reason) return <DelayCard wait={wait} from={from} />;
      if ((wait.until ?? Infinity) - wait.since < SHORTEST_SHOWN_TIMER_MS) return null;
      return <Frame icon={Timer} title="Waiting for a timer" from={from} until={wait.until} />;
  }
}

function DelayCard({ wait: { reason = '', since, until = since }, from }: WaitProps<'timer'>): ReactNode {
  const now = useNow(500);
  return (
    <Frame icon={Hourglass} title={reason.replace(/\.$/, '')} from={from}>
      <p className="text-muted">
        The run tries again by itself in{' '}
        <span aria-live="off" title={formatDateTime(until)} className="tabular-nums">
          {formatCountdown(until - now)}
        </span>
        .
      </p>
    </Frame>
  );
}

function SignalCard({ wait, from }: WaitProps<'signal'>): ReactNode {
  const [sending, setSending] = useState(false);
  return (
    <Frame icon={Radio} title={`Waiting for the signal ${wait.type}`} from={from} until={wait.until}>
      <Button onClick={() => setSending(true)}>Send the signal…</Button>
      {sending && (
        <SignalDialog runId={wait.runId} draftKey={draftKey(wait)} only={wait} onClose={() => setSending(false)} />
      )}
    </Frame>
  );
}
