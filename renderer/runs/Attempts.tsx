import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Step } from '#shared/contract/runs';
import { api } from '../api/client';
import { Section } from '../ui/Page';
import { StepRow } from './StepRow';
import { openStep } from './selection';

const MOST_LISTED = 16;

/** The other attempts at a step's call. A program's own retries are new calls, which only their graph node ties together. */
export function Attempts({ runId, step: { number, node, key } }: { runId: string; step: Step }): ReactNode {
  const input = { id: runId, limit: MOST_LISTED, ...(node === undefined ? { key } : { node }) };
  const { data: steps = [] } = useQuery(api.runs.steps.queryOptions({ input }));
  if (steps.length < 2) return null;
  return (
    <Section title={node === undefined ? 'Attempts' : 'Attempts and other steps of this node'}>
      <div className="@container -mx-2">
        {steps.map((step) => (
          <button
            key={step.number}
            type="button"
            aria-current={step.number === number}
            className={clsx(
              'flex h-7 w-full items-center gap-2 rounded-md px-2 text-left',
              step.number === number ? 'bg-active' : 'hover:bg-hover',
            )}
            onClick={() => openStep(runId, step.number)}
          >
            <StepRow step={step} />
          </button>
        ))}
      </div>
    </Section>
  );
}
