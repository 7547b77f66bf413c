import { type ReactNode, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import type { Json } from '#shared/json';
import { Section } from '../ui/Page';
import { RawValue, Value, ValueActions } from './Value';

/** What a run gave back. Where it has a report, that leads, and the whole output is folded beneath. */
export function Result({ run: { output, report, program } }: { run: Run }): ReactNode {
  if (output === undefined) return null;
  const shown = report ?? output;
  return (
    <Section title="Result" action={<ValueActions value={shown} name={program} />}>
      <Value value={shown} />
      {report !== undefined && <WholeOutput output={output} />}
    </Section>
  );
}

function WholeOutput({ output }: { output: Json }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="mt-3" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="disclosure py-1 text-xs text-muted">The whole output</summary>
      {open && <RawValue value={output} />}
    </details>
  );
}
