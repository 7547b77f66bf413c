import type { ReactNode } from 'react';
import type { ConsentDecision } from '#shared/contract/runs';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { ABILITY_INFO } from '../../ui/Abilities';
import { Choice, Choices, Frame, PreviewBlock, type WaitProps } from './Frame';

const CHOICES = [
  { decision: 'once', label: 'Allow once', variant: 'primary' },
  { decision: 'run', label: 'Allow for this run', variant: 'secondary' },
  { decision: 'always', label: 'Always allow', variant: 'secondary' },
  { decision: 'deny', label: 'Deny', variant: 'ghost' },
] as const satisfies { decision: ConsentDecision; label: string; variant: string }[];

export function ConsentCard({ wait, from }: WaitProps<'consent'>): ReactNode {
  const consent = useAction(api.runs.consent.mutationOptions());
  const ability = ABILITY_INFO[wait.ability];
  return (
    <Frame icon={ability.icon} title={wait.preview.title} from={from}>
      <PreviewBlock preview={wait.preview} />
      <Choices>
        {CHOICES.map(({ decision, label, variant }) => (
          <Choice
            key={decision}
            variant={variant}
            disabled={consent.isPending}
            onChoose={() => consent.mutate({ id: wait.runId, key: wait.key, decision })}
          >
            {label}
          </Choice>
        ))}
      </Choices>
      <p className="text-faint text-xs">
        The wider choices also cover later uses of the {ability.label} ability. “Always” lasts until the program's code
        changes, or you withdraw it in Settings.
      </p>
    </Frame>
  );
}
