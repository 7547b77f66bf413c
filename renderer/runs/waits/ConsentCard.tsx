import type { ReactNode } from 'react';
import { afterAlways, triggerName } from '#shared/consent-words';
import type { ConsentDecision } from '#shared/contract/runs';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { ABILITY_INFO } from '../../ui/Abilities';
import { toast } from '../../ui/toast-store';
import { Choice, Choices } from './Choices';
import { Frame, PreviewBlock, type WaitProps } from './Frame';

const CHOICES = [
  { decision: 'once', label: 'Allow once', variant: 'primary' },
  { decision: 'run', label: 'Allow for this run', variant: 'secondary' },
  { decision: 'always', label: 'Always allow', variant: 'secondary' },
  { decision: 'deny', label: 'Deny', variant: 'ghost' },
] as const satisfies { decision: ConsentDecision; label: string; variant: string }[];

export function ConsentCard({ wait, from }: WaitProps<'consent'>): ReactNode {
  const consent = useAction(
    api.runs.consent.mutationOptions({
      onSuccess(_run, { decision }) {
        const note = decision === 'always' && afterAlways(wait);
        if (note) toast.success(note);
      },
    }),
  );
  const choices = CHOICES.filter(({ decision }) => decision !== 'always' || wait.keeper);
  const ability = ABILITY_INFO[wait.ability];
  return (
    <Frame icon={ability.icon} title={wait.preview.title} from={from}>
      <PreviewBlock preview={wait.preview} />
      <Choices>
        {choices.map(({ decision, label, variant }) => (
          <Choice
            key={decision}
            variant={variant}
            disabled={consent.isPending}
            onClick={() => consent.mutate({ id: wait.runId, key: wait.key, decision })}
          >
            {label}
          </Choice>
        ))}
      </Choices>
      <p className="text-faint text-xs">{reachOf(wait)}</p>
    </Frame>
  );
}

function reachOf({ ability, keeper, trigger }: WaitProps<'consent'>['wait']): string {
  const uses = `later uses of the ${ABILITY_INFO[ability].label} ability`;
  if (!keeper) return `“For this run” also covers ${uses}.`;
  const always = trigger
    ? `adds it to ${triggerName(trigger)}, until you edit that`
    : "lasts until the program's code changes, or you withdraw it in Settings";
  return `The wider choices also cover ${uses}. “Always” ${always}.`;
}
