import { CircleArrowRight, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContinuePlan, NewCall, PlannedCall } from '#shared/contract/continuing';
import { refusalWords } from '#shared/reuse/words';
import { Badge } from '../../ui/Badge';
import { formatCount } from '../../ui/format';
import { ErrorNotice, Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { formatSaving, ReusedIcon } from './Reused';

const MOST_LISTED = 200;

export function PlanView({ plan }: { plan: ContinuePlan }): ReactNode {
  const { reused, saved, next, reusableLater, unmatched, ending, warning } = plan;
  const saving = saved && <span className="font-medium text-success text-xs">Saves {formatSaving(saved)}</span>;
  return (
    <>
      {warning && <Notice tone="warning">{warning}</Notice>}
      <Section title={reused.length === 0 ? 'Reused' : `${formatCount(reused.length, 'step')} reused`} action={saving}>
        {reused.length === 0 ? (
          <p className="text-muted">None so far.</p>
        ) : (
          <Calls calls={reused} icon={<ReusedIcon />} aside={({ usage }) => usage && formatSaving(usage)} />
        )}
      </Section>
      <Section title={next.length > 0 ? 'New work begins with' : 'New work'}>
        <div className="space-y-2">
          {next.length > 0 && (
            <Calls calls={next} icon={<CircleArrowRight className="size-3.5 text-muted" />} aside={whyNew} />
          )}
          {next.length > 0 && reusableLater > 0 && (
            <p className="text-faint text-xs">
              After that, {formatCount(reusableLater, 'more step')} can be reused if the code asks for the same again.
            </p>
          )}
          {ending?.status === 'completed' && (
            <Notice tone="success">
              {next.length > 0
                ? 'Then the run completes.'
                : 'None. The run will complete with the results that it has.'}
            </Notice>
          )}
          {ending?.status === 'failed' && (
            <ErrorNotice title={`${next.length > 0 ? 'Then' : 'None, but'} the run will fail`} error={ending.error} />
          )}
        </div>
      </Section>
      {unmatched.length > 0 && (
        <Section title="Done earlier, and not reused so far">
          <Calls calls={unmatched} icon={<CircleDashed className="size-3.5 text-warning" />} />
          {!ending && (
            <p className="mt-2 text-faint text-xs">
              A new effect might do the same twice, so it waits for you while any of these is left.
            </p>
          )}
        </Section>
      )}
    </>
  );
}

function whyNew({ refusal, held }: NewCall): ReactNode {
  return (
    <>
      {refusal && `Not reused: ${refusalWords(refusal)}`}
      {held && <Badge tone="warning">Asks you first</Badge>}
    </>
  );
}

type CallsProps<Call> = { calls: Call[]; icon: ReactNode; aside?(call: Call): ReactNode };

/** The box ends within a row, to show that more follow. */
function Calls<Call extends PlannedCall>({ calls, icon, aside }: CallsProps<Call>): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <ol tabIndex={0} className="max-h-40 overflow-y-auto rounded-lg border bg-sunken px-3 py-1">
      {calls.slice(0, MOST_LISTED).map((call, position) => (
        <li key={position} className="flex h-7 items-center gap-2">
          {icon}
          <span className="min-w-0 flex-1 truncate" title={call.label}>
            {call.label}
          </span>
          <span className="flex shrink-0 items-center gap-2 text-faint text-xs tabular-nums">{aside?.(call)}</span>
        </li>
      ))}
      {calls.length > MOST_LISTED && (
        <li className="py-1 text-faint">and {(calls.length - MOST_LISTED).toLocaleString('en')} more</li>
      )}
    </ol>
  );
}
