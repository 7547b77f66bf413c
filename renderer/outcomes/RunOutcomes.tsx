import { useQuery } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunSummary } from '#shared/contract/runs';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { ErrorNotice } from '../ui/Notice';
import { OutcomeLine } from './OutcomeLine';
import { RecordDialog } from './RecordDialog';

/** The verdicts on a run that has ended, or on one of its attempts, and the way to add one. */
export function RunOutcomes({ run, step }: { run: RunSummary; step?: number }): ReactNode {
  const [recording, setRecording] = useState(false);
  const { data = [], error } = useQuery(api.outcomes.list.queryOptions({ input: { runId: run.id } }));
  const outcomes = data.filter((outcome) => outcome.step === step);
  return (
    <div className="space-y-2">
      <ErrorNotice error={error} />
      {outcomes.length > 0 && (
        <ul aria-label="Outcomes" className="space-y-2 pt-1">
          {outcomes.map((outcome) => (
            <OutcomeLine key={outcome.id} outcome={outcome} />
          ))}
        </ul>
      )}
      <Button size="sm" variant="ghost" icon={Scale} className="-ml-2 flex!" onClick={() => setRecording(true)}>
        Record an outcome…
      </Button>
      {recording && (
        <RecordDialog program={run.program} runId={run.id} step={step} onClose={() => setRecording(false)} />
      )}
    </div>
  );
}
